"""The mistakes that an edit can reveal. Each hint is one question, and does not show the edit.

In a hint, `{at}` stands for the code that the edit has changed.
"""

from gamelabs.results import Mistake

# Conditions

EQUAL_CASE = Mistake(
    "comparison mishandles equal values", "What should happen when the two sides of {at} are equal?"
)
COMPARISON = Mistake("wrong comparison", "Is {at} the comparison that you mean?")
AND_OR = Mistake("mixes up and with or", "Must both sides of {at} be true, or is one enough?")
OPPOSITE = Mistake("condition the wrong way round", "Do you mean {at}, or its opposite?")
TEST_ORDER = Mistake(
    "conditions in the wrong order",
    "Python works through {at} from left to right. Which part must be tested first?",
)
KIND_OF_EMPTY = Mistake(
    "compares with one kind of empty",
    "An empty list is not equal to an empty tuple. Is {at} true for every empty value?",
)
BRANCHES = Mistake(
    "branches wrongly chained", "Should {at} be tested when the `if` above it was true?"
)

# Values

TRUTH = Mistake("wrong truth value", "Is {at} the right value here?")
OFF_BY_ONE = Mistake("off by one", "Is {at} one too many, or one too few?")
POSITION = Mistake("wrong item taken", "Which item do you need here?")
PART = Mistake("whole for part", "Do you need all of {at} here, or one item of it?")
PARTS = Mistake(PART.name, "Should {at} compare the whole values, or one item of each?")
NO_LIST = Mistake("item for list", "Do you need {at} itself here, or a list that holds it?")
SLICE = Mistake("item for slice", "{at} is one item. Do you need one item here, or a slice?")
ARITHMETIC = Mistake("wrong arithmetic", "Is each operator in {at} the one that you mean?")
BRACKETS = Mistake(ARITHMETIC.name, "Which part of {at} should be worked out first?")
UPDATE = Mistake("wrong update", "Should this line replace the old value, or add to it?")
NOT_UPDATED = Mistake(
    "variable is never updated",
    "`{meant}` is compared on every pass, but never changes. When should it change?",
)
VARIABLE = Mistake("wrong variable", "Is each {at} on this line the variable that you need?")
MISSPELT = Mistake("misspelt name", "Did you mean `{meant}`?")
UNQUOTED = Mistake("text without quotes", "Is `{meant}` meant as text, which needs quotes?")
MISNAMED = Mistake("sets the wrong variable", "Is {at} the name that the later lines use?")
ORDER = Mistake("values in the wrong order", "Are the values in {at} in the right order?")
TEXT = Mistake("wrong text", "Is the text {at} exactly right?")
CONSTANT = Mistake("wrong fixed value", "Is that the right answer for this case?")
CONVERSION = Mistake("wrong kind of value", "Is {at} the type of value that is needed here?")
NO_COPY = Mistake("works on the original", "Do you need {at} itself here, or a copy of it?")
FUNCTION = Mistake("wrong function", "Is {at} the function that you need here?")
DIRECTION = Mistake("sorted the wrong way", "Should the least or the greatest come first?")
NOT_CALLED = Mistake("function not called", "Should {at} be called, with round brackets?")

# Statements

NOT_RETURNED = Mistake("result not returned", "Should this line return its value?")
NOT_KEPT = Mistake("result not kept", "Where should the value of {at} be kept?")
ONLY_COMPARES = Mistake(NOT_KEPT.name, "`==` only compares. Should {at} set the variable?")
TOO_EARLY = Mistake(
    "answers before the loop is done", "Can the answer be known before the loop has ended?"
)
INSIDE = Mistake("indented too far", "Should this line be indented less?")
OUTSIDE = Mistake("not indented far enough", "Should this line be indented further?")
EACH_PASS = Mistake("starts again on each pass", "Should this happen on every pass of the loop?")
ONCE = Mistake("happens only once", "Should this happen only once, or again and again?")
LOOP_EXIT = Mistake("wrong way out of a loop", "Should the loop go on after this line?")
STEP_ORDER = Mistake("steps in the wrong order", "Should this line run before the next, or after?")
NEEDLESS = Mistake("a line that does harm", "Is this line needed?")
