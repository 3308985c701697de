"""The text that a student typed or pasted into a platform's box, from the HTML that holds it."""

import re
from html.parser import HTMLParser

TEXT_BOX = re.compile(r"(online)?text\.html")  # Moodle's name for it, and Canvas's.
BLOCKS = {"p", "div", "pre", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
UNSEEN = {"title", "style", "script", "h1"}  # Canvas heads the page with the student's name.


def pasted_text(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    # An editor keeps indentation by making some of its spaces non-breaking.
    return "".join(reader.parts).replace("\xa0", " ").strip() + "\n"


class _Reader(HTMLParser):
    """A parser that breaks lines where a browser does, but keeps the spaces that Python needs."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = self._in_pre = False
        self._after_break = True  # A newline in the HTML here is only its layout.

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.parts.append("\n")
            self._after_break = True
        self._mark(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag, opens=False)

    def handle_data(self, data: str) -> None:
        if self._after_break and not self._in_pre:
            data = re.sub(r"\A[ \t]*\n([ \t\n]*\Z)?", "", data)
        if data and not self._unseen:
            self.parts.append(data)
            self._after_break = False

    def _mark(self, tag: str, *, opens: bool) -> None:
        if tag in UNSEEN:
            self._unseen = opens
        if tag == "pre":
            self._in_pre = opens
        if tag in BLOCKS:
            if self.parts and not self.parts[-1].endswith("\n"):
                self.parts.append("\n")
            self._after_break = True
