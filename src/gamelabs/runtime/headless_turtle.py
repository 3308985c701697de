"""Python's own `turtle`, on a canvas that only remembers what is drawn. It needs no tkinter."""

import builtins
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count, pairwise
from types import ModuleType, SimpleNamespace
from typing import Any

LIBRARY = [*sys.path]  # Before any folder of a student's is on it.
COLOUR = re.compile(r"[a-zA-Z][a-zA-Z ]*\d*|#([0-9a-fA-F]{3}){1,4}")
SIZE = 1000  # Of the screen, in pixels.

Mark = tuple[str, list[tuple[float, float]], Any, Any]  # A kind, points, a colour, and a detail.


class TclError(Exception):
    pass


class Widget:
    """Accepts whatever turtle asks of a window, and does nothing."""

    def __init__(self, *args: Any, **options: Any) -> None:
        self.tk = self

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        is_size = name.endswith(("width", "height"))
        return lambda *args, **options: SIZE if is_size else self


class RecordingCanvas(Widget):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__()
        self.options = {"width": SIZE, "height": SIZE, **options}
        self.items: dict[int, dict[str, Any]] = {}
        self._numbers = count(1)

    def _create(self, kind: str, points: tuple[Any, ...], options: dict[str, Any]) -> int:
        self.items[number := next(self._numbers)] = {"kind": kind, **options}
        self.coords(number, *points)
        return number

    def create_line(self, *points: Any, **options: Any) -> int:
        return self._create("line", points, options)

    def create_polygon(self, *points: Any, **options: Any) -> int:
        return self._create("fill", points, options)

    def create_text(self, *points: Any, **options: Any) -> int:
        return self._create("text", points, options)

    def create_image(self, *points: Any, **options: Any) -> int:
        return self._create("image", points, options)

    def coords(self, number: int, *points: Any) -> list[float]:
        item = self.items.get(number, {})
        if points:
            item["coords"] = [*(points[0] if len(points) == 1 else points)]
        return [*item.get("coords", ())]

    def itemconfigure(self, number: int, **options: Any) -> None:
        self.items.get(number, {}).update(options)

    def delete(self, number: int | str) -> None:
        self.items = {n: item for n, item in self.items.items() if number not in (n, "all")}

    def find_all(self) -> list[int]:
        return [*self.items]

    def bbox(self, number: int) -> list[float]:
        return self.coords(number)[:2] * 2

    def config(self, **options: Any) -> None:
        self.options.update(options)

    def cget(self, name: str) -> Any:
        return self.options.get(name)

    __getitem__ = cget

    def winfo_rgb(self, colour: Any) -> None:
        if not COLOUR.fullmatch(str(colour)):
            raise TclError(colour)


def _asking(convert: Callable[[str], Any]) -> Callable[..., Any]:
    return lambda title, prompt, **options: convert(input(prompt))


TKINTER = SimpleNamespace(
    **dict.fromkeys(("Tk", "Frame", "Scrollbar", "PhotoImage"), Widget),
    **dict.fromkeys(("SUNKEN", "HORIZONTAL", "ROUND"), ""),
    Canvas=RecordingCanvas,
    TclError=TclError,
    simpledialog=SimpleNamespace(askstring=_asking(str), askfloat=_asking(float)),
)


def _import(name: str, *args: Any) -> Any:
    return TKINTER if name == "tkinter" else builtins.__import__(name, *args)


class HeadlessTurtle:
    """Gives out the module `turtle`, as a loader for Python's import system too."""

    def __init__(self) -> None:
        self._module: Any = None
        self._screen: Any = None  # The latest, which outlasts `bye()`.

    def forget(self) -> None:
        """Have the next import give a new module, with an empty screen."""
        self._module = self._screen = None

    def module(self) -> ModuleType:
        if self._module is None:
            self._module = self._new_module()
        module: ModuleType = self._module
        return module

    def _new_module(self) -> ModuleType:
        spec: Any = PathFinder.find_spec("turtle", LIBRARY)
        if spec is None:
            raise ModuleNotFoundError("No module named 'turtle'", name="turtle")
        module: Any = ModuleType("turtle")
        module.__file__ = spec.origin
        module.__builtins__ = vars(builtins) | {"__import__": _import}
        exec(spec.loader.get_code("turtle"), vars(module))
        # Nobody watches, so no move is animated, and the turtle itself is never drawn.
        module.RawTurtle._speed = property(lambda turtle: 0, lambda turtle, speed: None)
        module.RawTurtle._drawturtle = lambda turtle: None
        set_up = module.TurtleScreen.__init__

        def remember(screen: Any, *args: Any, **options: Any) -> None:
            self._screen = screen
            set_up(screen, *args, **options)

        module.TurtleScreen.__init__ = remember
        return module  # type: ignore[no-any-return]

    def erase(self) -> None:
        """Take away what has been drawn. The turtles stay as they are."""
        for turtle in self._screen.turtles() if self._screen else ():
            with suppress(self._module.Terminator):
                turtle.clear()

    def marks(self) -> list[Mark]:
        return [*self._marks()] if self._screen else []

    def _marks(self) -> Iterator[Mark]:
        screen = self._screen
        with suppress(self._module.Terminator):
            screen.update()
        for item in getattr(screen.cv, "_canvas", screen.cv).items.values():
            kind, flat, colour = item["kind"], item["coords"], item.get("fill")
            shift = kind == "text"  # turtle writes one pixel to the left.
            points = [
                (round((x + shift) / screen.xscale, 6) + 0.0, round(-y / screen.yscale, 6) + 0.0)
                for x, y in zip(flat[::2], flat[1::2], strict=True)
            ]
            if colour and kind == "line":
                strokes = [[start, end] for start, end in pairwise(points) if start != end]
                yield from ((kind, ends, colour, item["width"]) for ends in strokes)
                if not strokes:
                    yield "dot", points[:1], colour, item["width"]
            elif colour:
                yield kind, points, colour, item.get("text")

    # ---- What Python's import system asks of a loader ----

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.module()

    def exec_module(self, module: ModuleType) -> None:
        pass
