"""Parts of the patterns that find slips."""

import keyword

NAME = r"[^\W\d]\w*"
END = r"(?=\s*$)"
REST = r"[\s\S]*"
KEYWORD = rf"\b(?:{'|'.join(keyword.kwlist)})\b"
OWN_NAME = rf"\b(?!{KEYWORD}){NAME}"
EQUALS = r"(?<![-+*/%&|^<>=!:])=(?![=<>])"
OPERATOR = r"(?:[-+*/%<>=!]=|\*\*|//|[-+*/%<>=]|\b(?:and|or|not|in|is)\b)"
