"""What an instructor does next, on each platform, to give the grades and feedback back."""

from gamelabs.classroom.platforms.blackboard import Blackboard
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.tables import figure

SHEET = {
    "Canvas": "the export from Grades",
    "Moodle": "the assignment's grading worksheet",
    "Brightspace": "the export from Grades",
    "Blackboard": "the download of the Grade Center",
    "Gradescope": "your learning platform's export of grades",
}
GRADES = {
    "Canvas": "In Canvas, choose Grades, then Import, and upload {}. Read the preview.",
    "Moodle": (
        'In Moodle, choose "Upload grading worksheet" in the assignment, and upload {}. If you '
        "have uploaded before, tick the box that allows updating more recent records."
    ),
    "Brightspace": (
        "In Brightspace, choose Grades, then Import, and upload {}. Students may see it at once."
    ),
    "Blackboard": "In Blackboard's Grade Center, choose Work Offline, then Upload, and give {}.",
}
FEEDBACK = {
    "Canvas": (
        'On the assignment\'s page in Canvas, choose "Re-Upload Submissions" and give {}. '
        "Do it once: each upload adds a comment."
    ),
    "Moodle": 'After the grades, choose "Upload multiple feedback files in a zip" and give {}.',
    "Brightspace": (
        'In the assignment in Brightspace, choose "Add Feedback Files" and give {}. '
        "Then publish the drafts."
    ),
}
MOODLE_GROUPS = (
    "If students handed in as groups, do not upload feedback yet: without the worksheet, a "
    "group's would go to the wrong student."
)
NO_FEEDBACK_COLUMN = (
    "To send feedback too, download that one column with its comments, and grade with that sheet."
)


def next_steps(
    platform: str, book: Gradebook | None, *, has_zip: bool, folder: str = ""
) -> list[str]:
    """`folder` goes before the name of each file."""
    steps = []
    if book:
        maximum = figure(max(seat.maximum for seat in book.seats))
        upload = f'{folder}upload.csv ("{book.title}", out of {maximum})'
        steps.append(GRADES[book.platform].format(upload))
        if isinstance(book, Blackboard) and not book.takes_feedback:
            steps.append(NO_FEEDBACK_COLUMN)
    elif platform in SHEET:
        steps.append(f"For a file of grades to upload, give {SHEET[platform]} as --gradebook.")
    if has_zip:
        steps += [MOODLE_GROUPS] if platform == "Moodle" and not book else []
        steps.append(FEEDBACK[platform].format(f"{folder}feedback.zip"))
    return steps
