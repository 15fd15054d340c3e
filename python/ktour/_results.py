"""What the functions return."""

from array import array
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

from ._library import SQUARE_BYTES, choice
from ._problem import FORMATS, Problem

SVG = FORMATS.index("svg")
PLAIN, LINES, ANIMATED = 16, 32, 64
MOST_DRAWN = 100_000  # squares, for a notebook to draw unasked


def _rows(problem: Problem, cells: list[Any]) -> list[list[Any]]:
    if problem.graph is not None:
        raise ValueError("a grid needs rows and columns, which a graph lacks")
    return [cells[at : at + problem.cols] for at in range(0, len(cells), problem.cols)]


class Tour(Sequence[Hashable]):
    """The squares in order: names such as "a1", or a graph's own vertices."""

    __slots__ = ("_path", "_problem")

    def __init__(self, problem: Problem, path: bytes) -> None:
        self._problem = problem
        self._path = path

    def _numbers(self) -> "array[int]":
        return array("I", self._path)

    def __len__(self) -> int:
        return len(self._path) // SQUARE_BYTES

    def __iter__(self) -> Iterator[Hashable]:
        return map(self._problem.names.__getitem__, self._numbers())

    @overload
    def __getitem__(self, step: int) -> Hashable: ...

    @overload
    def __getitem__(self, step: slice) -> list[Hashable]: ...

    def __getitem__(self, step: int | slice) -> Hashable | list[Hashable]:
        if isinstance(step, slice):
            return list(self)[step]
        return self._problem.names[memoryview(self._path).cast("I")[step]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tour | list | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Tour({list(self)})"

    def __str__(self) -> str:
        return self.format("grid").rstrip("\n") if self._problem.graph is None else repr(self)

    @property
    def grid(self) -> list[list[int | None]]:
        """The step numbers from 1, row by row from the top; None for a hole."""
        cells: list[int | None] = [None] * (self._problem.rows * self._problem.cols)
        for step, number in enumerate(self._numbers(), 1):
            cells[number] = step
        return _rows(self._problem, cells)

    @property
    def coords(self) -> list[tuple[int, int]]:
        """Each square's row and column, from 0 at the top-left."""
        _rows(self._problem, [])
        return [divmod(number, self._problem.cols) for number in self._numbers()]

    def format(self, notation: str) -> str:
        """As `ktour show` writes it: "grid", "moves", "coords", "json" or "svg"."""
        _rows(self._problem, [])
        return self._problem.write(self._path, choice("the notation", notation, FORMATS))

    def svg(self, *, style: str = "numbers", animate: bool = False, plain: bool = False) -> str:
        """A picture: with the style "lines" of the moves alone, and if plain in black and white."""
        form = LINES * choice("style", style, ("numbers", "lines"))
        return self._problem.write(
            self._path, SVG | form | ANIMATED * bool(animate) | PLAIN * bool(plain)
        )

    def _repr_svg_(self) -> str | None:
        return self.svg() if self._problem.graph is None and len(self) <= MOST_DRAWN else None


class Puzzle:
    """Clues with one solution. As a string, it is a grid that `clues=` reads."""

    def __init__(self, solution: Tour, steps: bytes) -> None:
        self.solution = solution
        self._problem = solution._problem
        self._steps = steps

    def __str__(self) -> str:
        return self._problem.write(b"", FORMATS.index("grid"), self._steps).rstrip("\n")

    __repr__ = __str__

    @property
    def clues(self) -> dict[Hashable, int]:
        """The given squares, with their steps."""
        steps = array("I", self._steps)
        return {self._problem.names[number]: step for number, step in enumerate(steps) if step}

    def svg(self, *, key: bool = False, plain: bool = False) -> str:
        """The worksheet, or its key."""
        path = self.solution._path if key else b""
        return self._problem.write(path, SVG | PLAIN * bool(plain), self._steps)

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True)
class Verdict:
    """True for a valid tour. The fields are those of `ktour check --format json`."""

    valid: bool
    fault: str | None = None
    closed: bool = False
    symmetries: list[str] | None = None
    crossings: int | None = None
    angles: dict[str, int] | None = None
    row_sums: list[int] | None = None
    col_sums: list[int] | None = None
    magic: bool = False

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Estimate:
    """About how many tours there are, within two standard errors, and what counting them takes."""

    tours: float  # NaN if no probe reached one, or the board is too large to probe
    low: float
    high: float
    core_seconds: float
    bytes: float
