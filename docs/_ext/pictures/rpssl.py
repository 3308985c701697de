"""The symbols of a flowchart, on an example that has nothing to do with the game."""

from pictures.svg import Point, arrow, drawing, polygon, rectangle, text

X, STEP = 175, 72  # The centre of the column, and the distance between boxes.
BOXES = (  # Top to bottom: the words, the symbol and what the symbol means.
    ("start", "oval", "start or end"),
    ("taste the soup", "rectangle", "an action"),
    ("salty enough?", "diamond", "a decision"),
    ("show “Ready!”", "slanted", "input or output"),
    ("end", "oval", ""),
)
HALF_HEIGHT = {"oval": 17, "rectangle": 17, "slanted": 17, "diamond": 30}


def symbols() -> str:
    parts = []
    for row, (words, symbol, meaning) in enumerate(BOXES):
        y = 20 + STEP * row
        parts += [_symbol(symbol, X, y), text(X, y, words)]
        parts.append(text(X + 85, y, meaning, "left quiet"))
        if row + 1 < len(BOXES):
            below = y + STEP - HALF_HEIGHT[BOXES[row + 1][1]]
            parts.append(arrow([(X, y + HALF_HEIGHT[symbol]), (X, below)]))
    told = (
        "Start. Taste the soup. Salty enough? No: add salt and taste again. Yes: show Ready. End."
    )
    return drawing(365, 330, told, [*parts, *_way_back(20 + STEP * 2, 20 + STEP)])


def _way_back(decision: int, action: int) -> list[str]:
    return [
        text(X + 18, decision + 39, "yes"),
        text(88, decision - 11, "no"),
        arrow([(X - 75, decision), (74, decision)]),
        rectangle(2, decision - 17, 72, 34, "shape"),
        text(38, decision, "add salt"),
        arrow([(38, decision - 17), (38, action), (X - 60, action)]),
    ]


def _symbol(symbol: str, x: int, y: int) -> str:
    corners: dict[str, list[Point]] = {
        "rectangle": [(-60, -17), (60, -17), (60, 17), (-60, 17)],
        "diamond": [(-75, 0), (0, -30), (75, 0), (0, 30)],
        "slanted": [(-58, -17), (72, -17), (58, 17), (-72, 17)],
    }
    if symbol == "oval":
        return rectangle(x - 40, y - 17, 80, 34, "shape", corner=17)
    look = "shape marked" if symbol == "diamond" else "shape"
    return polygon([(x + across, y + down) for across, down in corners[symbol]], look)
