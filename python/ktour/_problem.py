"""From a board and keywords to a query of libktour."""

import os
import re
import weakref
from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from ctypes import byref, c_char_p, c_uint32, c_void_p
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any

from ._library import SQUARE_BYTES, call, choice, library, require_ok, take, whole, word

# The values of the enums in ktour.h.
SIZE, DRAWING, CLUE_GRID, TOUR = range(4)
SET, PATH, CHAIN = range(3)
FORMATS = ("grid", "moves", "coords", "json", "svg")
KINDS = ("open", "closed", "strictly_open")
WRAPS = ("none", "cols", "rows", "both")
SYMMETRIES = (
    "none",
    "half-turn",
    "quarter-turn",
    "flip-rows",
    "flip-cols",
    "diagonal",
    "antidiagonal",
)
CONVENTIONS = ("directed", "undirected", "numbered", "classes")

KEYWORDS = frozenset(
    (*KINDS, "leaper", "wrap", "remove", "holes", "start", "end", "prefix", "require", "forbid")
) | {"symmetry", "clues", "threads", "memory"}


def items_of(name: str, value: Any) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise ValueError(f"{name} cannot be {value!r}")
    return list(value)


def is_pair(value: object) -> bool:
    """Whether it is two whole numbers: a size, a leap, or a row and a column."""
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and all(isinstance(number, Integral) for number in value)
    )


def one_of(names: tuple[str, ...], options: Mapping[str, Any]) -> int | None:
    """The place of the one flag that is set."""
    given = [name for name in names if options.get(name)]
    for name in given:
        if options[name] != 1:
            raise ValueError(f"{name} takes True or False, not {options[name]!r}")
    if len(given) > 1:
        raise ValueError(f"{given[0]} does not go with {given[1]}")
    return names.index(given[0]) if given else None


def text_of(name: str, value: Any) -> bytes:
    """A file's bytes, a string's, or those of rows of cells, where None is an empty one."""
    if isinstance(value, os.PathLike):
        return Path(value).read_bytes()
    if not isinstance(value, str):
        rows = (items_of(f"a row of {name}", row) for row in items_of(name, value))
        value = "\n".join(" ".join(str(cell or ".") for cell in row) for row in rows)
    return bytes(value.encode())


class Graph:
    """A graph's own vertices, and its edges between their numbers."""

    def __init__(self, graph: Any) -> None:
        if getattr(graph, "is_directed", bool)():
            raise ValueError("the graph is directed, and ktour takes only undirected ones")
        vertices: Iterable[Any] = ()
        edges: list[tuple[Any, ...]]
        if isinstance(graph, Mapping):
            vertices = graph
            edges = [(one, other) for one in graph for other in items_of("neighbours", graph[one])]
        elif callable(getattr(graph, "edges", None)):
            vertices, edges = graph, list(graph.edges())
        else:
            edges = [tuple(items_of("an edge", edge)) for edge in items_of("a board", graph)]
            if len(edges) == 3 and all(len(e) == 3 and all(x in (0, 1) for x in e) for e in edges):
                raise ValueError("this could be a matrix, or edges with weights; give pairs")
        for edge in edges:
            if len(edge) not in (2, 3):
                raise ValueError(f"an edge is two vertices, and perhaps a weight, not {edge!r}")
        try:
            ends = [end for edge in edges for end in edge[:2]]
            self.vertices = list(dict.fromkeys([*vertices, *ends]))
        except TypeError as cause:
            raise ValueError(f"a vertex must be hashable: {cause}") from None
        self.numbers = {vertex: number for number, vertex in enumerate(self.vertices)}
        self.ends = array("I", [self.numbers[end] for end in ends])

    def number_of(self, vertex: Any) -> int | None:
        try:
            return self.numbers.get(vertex)
        except TypeError:
            return None


class Problem:
    """Owns a query. `source` says what a `board` of text holds, if it is no size or drawing."""

    def __init__(self, board: Any, options: Mapping[str, Any], source: int | None = None) -> None:
        for name in options.keys() - KEYWORDS:
            raise TypeError(
                f"unknown keyword {name!r}; a problem has {', '.join(sorted(KEYWORDS))}"
            )
        self.options = {name: value for name, value in options.items() if value is not None}
        self.graph: Graph | None = None
        self.query = c_void_p()
        # At exit, a thread that is being stopped may still use the query.
        weakref.finalize(self, library.ktour_query_free, self.query).atexit = False
        self.board = self._make(board, source)
        self.rows: int = library.ktour_rows(self.query)
        self.cols: int = library.ktour_cols(self.query)
        self._set_moves()
        self._set_conditions()
        self.length: int = library.ktour_tour_length(self.query)

    def attempt(self, name: str, *arguments: object) -> tuple[int, str]:
        """Calls a function of the query. In its message, vertices get their own names."""
        status, message = call(name, self.query, *arguments)
        if self.graph is not None:
            vertices = self.graph.vertices
            message = re.sub(r"<(\d+)>", lambda name: repr(vertices[int(name[1])]), message)
        return status, message

    def do(self, name: str, *arguments: object) -> None:
        require_ok(*self.attempt(name, *arguments))

    def _make(self, board: Any, source: int | None) -> Any:
        clues, holes = self.options.get("clues"), self.options.get("holes")
        if clues is not None and not isinstance(clues, Mapping):
            if board is not None:
                raise ValueError("a grid of clues takes the place of a board: give only one")
            board, source = clues, CLUE_GRID
        if board is None:
            raise ValueError(
                "the board is missing: give a size such as '6x6', a drawing or a graph"
            )
        if isinstance(board, Integral) or (source is None and is_pair(board)):
            board = "x".join(map(str, board)) if is_pair(board) else str(board)
        if source is None and isinstance(board, str | os.PathLike):
            source = SIZE if isinstance(board, str) and "\n" not in board else DRAWING
        if holes is not None and (source not in (DRAWING, CLUE_GRID) or not isinstance(holes, str)):
            raise ValueError(
                "holes names the signs for holes in a drawing; for squares, use remove"
            )
        if source is not None:
            text = word("a size", board) if source == SIZE else text_of("the grid", board)
            signs = None if holes is None else word("holes", holes)
            require_ok(*call("query_read", source, text, len(text), signs, byref(self.query)))
            return None if source == CLUE_GRID else board
        self.graph = graph = board if isinstance(board, Graph) else Graph(board)
        size = whole("a graph's size", len(graph.vertices))
        names = (c_char_p * size)(*(b"<%d>" % number for number in range(size)))
        edges = graph.ends.tobytes(), whole("a graph's size", len(graph.ends) // 2)
        require_ok(*call("query_new_named_graph", size, names, *edges, byref(self.query)))
        return graph

    def _set_moves(self) -> None:
        options = self.options
        if "leaper" in options:
            piece = options["leaper"]
            self.do(
                "set_piece", word("leaper", "{},{}".format(*piece) if is_pair(piece) else piece)
            )
        if "wrap" in options:
            self.do("set_wrap", choice("wrap", options["wrap"], WRAPS))
        for square in self.squares(self._listed("remove"), SET):
            self.do("remove_square", square)
        for rule in ("require", "forbid"):
            for chain in self._chains(self._listed(rule)):
                for move in pairwise(chain):
                    self.do(f"{rule}_move", *move)

    def _set_conditions(self) -> None:
        options = self.options
        self.do("set_kind", one_of(KINDS, options) or 0)
        self.do("set_symmetry", choice("symmetry", options.get("symmetry", "none"), SYMMETRIES))
        prefix = self.squares(self._listed("prefix"), PATH)
        if "start" in options:
            start = self.square(options["start"])
            if prefix and prefix[0] != start:
                raise ValueError("the prefix does not begin on the start")
            prefix = prefix or [start]
        self.do("set_prefix", array("I", prefix).tobytes(), len(prefix))
        if "end" in options:
            self.do("set_end", self.square(options["end"]))
        if isinstance(options.get("clues"), Mapping):
            steps = array("I", [0]) * (self.rows * self.cols)
            for square, step in options["clues"].items():
                if steps[self.square(square)] or not whole("a clue", step):
                    raise ValueError(f"{square!r} must have one clue, from 1")
                steps[self.square(square)] = step
            self.do("set_clues", steps.tobytes())
        self.do("set_threads", whole("threads", options.get("threads", 0)))
        self.do("set_memory", whole("memory", options.get("memory", 0), 64))

    def _listed(self, name: str) -> Any:
        """An iterator is read once, and kept for the next problem with these options."""
        value = self.options.get(name, ())
        if not self._is_square(value) and not isinstance(value, str):
            value = self.options[name] = items_of(name, value)
        return value

    def _is_square(self, value: Any) -> bool:
        if self.graph is not None:
            return self.graph.number_of(value) is not None
        return is_pair(value) or (isinstance(value, str) and len(self._read(value, PATH)) == 1)

    def _read(self, text: str, listing: int) -> list[int]:
        made, count = c_void_p(), c_uint32()
        self.do("read_squares", listing, word("a square", text), byref(made), byref(count))
        return array("I", take(made, count.value * SQUARE_BYTES)).tolist()

    def _chains(self, value: Any) -> list[list[int]]:
        is_one = (
            isinstance(value, str)
            or self._is_square(value)
            or (value and all(map(self._is_square, value)))
        )
        chains = [self.squares(chain, CHAIN) for chain in ([value] if is_one else value)]
        if any(len(chain) < 2 for chain in chains):
            raise ValueError(f"{value!r} has a move with fewer than two squares")
        return chains

    def square(self, value: Any) -> int:
        """The number of a vertex, a name, or a row and a column."""
        if self.graph is not None:
            number = self.graph.number_of(value)
            if number is None:
                raise ValueError(f"the graph has no vertex {value!r}")
            return number
        squares = self._read("{},{}".format(*value) if is_pair(value) else value, SET)
        if len(squares) != 1:
            raise ValueError(f"{value!r} is not one square")
        return squares[0]

    def squares(self, value: Any, listing: int) -> list[int]:
        if isinstance(value, str) and self.graph is None:
            return self._read(value, listing)
        listed = (
            [value]
            if self._is_square(value) or isinstance(value, str)
            else items_of("a list of squares", value)
        )
        return [self.square(item) for item in listed]

    def write(self, path: bytes, form: int, steps: bytes | None = None) -> str:
        made = c_void_p()
        self.do("write", path, len(path) // SQUARE_BYTES, steps, form, byref(made))
        return take(made).decode()

    @cached_property
    def names(self) -> Sequence[Hashable]:
        """For each square's number, what the user calls it."""
        if self.graph is not None:
            return self.graph.vertices
        every = array("I", range(self.rows * self.cols)).tobytes()
        return self.write(every, FORMATS.index("moves")).split()
