"""The mistakes that an edit can reveal. Each hint is a question, and never shows the edit."""

from gamelabs.results import Mistake

# Conditions

EQUAL_CASE = Mistake(
    "comparison mishandles equal values", "what should this comparison do when the two are equal?"
)
COMPARISON = Mistake(
    "wrong comparison", "with this call's values, does the comparison say what you mean?"
)
AND_OR = Mistake("mixes up and with or", "must both conditions hold here, or is one enough?")
OPPOSITE = Mistake("condition the wrong way round", "when should this be true, and when false?")
TEST_ORDER = Mistake(
    "conditions in the wrong order",
    "Python tries conditions from left to right. Which one must come first?",
)
KIND_OF_EMPTY = Mistake(
    "compares with one kind of empty",
    "an empty list is not equal to an empty tuple or string. Does this test see every empty value?",
)
BRANCHES = Mistake(
    "branches wrongly chained", "should this be tested when the test above it was true?"
)

# Values

TRUTH = Mistake("wrong truth value", "is this the right answer for the cases that get here?")
OFF_BY_ONE = Mistake(
    "off by one", "is a number here one too many, or one too few? Count it out for this call."
)
POSITION = Mistake("wrong item taken", "which item of the sequence do you need here?")
PART = Mistake("whole for part", "do you need the whole value here, or one item of it?")
ARITHMETIC = Mistake("wrong arithmetic", "work this out by hand. Is each operator the right one?")
UPDATE = Mistake("wrong update", "should this replace the variable's value, or build on it?")
VARIABLE = Mistake("wrong variable", "does each name here stand for the value that you mean?")
MISNAMED = Mistake("sets the wrong variable", "is this the name that the lines after it use?")
ORDER = Mistake("values in the wrong order", "are two things here the right way round?")
TEXT = Mistake("wrong text", "is the text in quotes exactly right for the cases that get here?")
CONSTANT = Mistake("wrong fixed value", "is this the right value for the cases that get here?")
CONVERSION = Mistake("wrong kind of value", "what kind of value is this, and what kind is needed?")
NO_COPY = Mistake("works on the original", "is this a new list, or the very list that was given?")
FUNCTION = Mistake("wrong function", "does the function or method used here do what you need?")
DIRECTION = Mistake("sorted the wrong way", "which should come first, the least or the greatest?")
NOT_CALLED = Mistake("function not called", "is a function named here that should be called?")
CALLED = Mistake("function called too early", "do you need the function's result, or the function?")
EXCEPTION = Mistake("wrong exception", "which kind of exception does the exercise ask for?")

# Statements

NOT_RETURNED = Mistake("result not returned", "does this line hand its result back to the caller?")
LAST_RETURN = Mistake(
    "last return missing", "what should the function return when it reaches its end, below this?"
)
NOT_KEPT = Mistake("result not kept", "this line works out a value. Where does that value go?")
IN_PLACE = Mistake(
    "uses the result of a change in place",
    "this method changes its object where it is. What does the method itself return?",
)
NOT_RAISED = Mistake("returns where it should raise", "should the function return at all here?")
TOO_EARLY = Mistake(
    "answers before the loop is done", "can this be known before the loop has seen every item?"
)
INSIDE = Mistake("indented too far", "should this line be inside the block above it?")
OUTSIDE = Mistake("not indented far enough", "which block should this line belong to?")
EACH_PASS = Mistake("starts again on each pass", "should this happen on every pass of the loop?")
ONCE = Mistake("happens only once", "should this happen once, or again and again?")
LOOP_EXIT = Mistake("wrong way out of a loop", "once this line has run, should the loop go on?")
STEP_ORDER = Mistake("steps in the wrong order", "should this line run before the next, or after?")
NEEDLESS = Mistake("a line that does harm", "what does this line change, and do you want that?")
