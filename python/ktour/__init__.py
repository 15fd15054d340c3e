"""Find, count, list and check knight's tours, and those of any piece or graph.

A board is a size ("5x6", 8, (5, 6)), a drawing in . and # (a string of lines, or a Path), a
NetworkX graph, a dict of neighbours, or any iterable of edges. A square is a name ("a1"), a
(row, col) from 0 at the top-left, or a graph's own vertex. These keywords state the problem, as the
options of the same names do:

    closed, strictly_open      True for only such tours
    leaper, wrap               "king" or (1, 3); "cols", "rows" or "both"
    remove, holes              squares to leave out; the signs for holes in a drawing
    start, end, prefix         fixed squares
    require, forbid            a move ("c3-d5", or two squares), a chain of moves, or a list
    symmetry                   "half-turn", "quarter-turn", "flip-rows", "diagonal" and so on
    clues                      {square: step}; or, in place of the board, a grid or a Puzzle
    threads, memory            the most that a count or a sample may take; memory in bytes

One of directed, undirected, numbered and classes, set to True, says what counts as one tour.
Bad input raises ValueError. Long calls release the GIL, and stop on Ctrl-C.
"""

import json
import os
import secrets
from array import array
from collections.abc import Callable, Iterator
from ctypes import byref, c_char_p, c_uint64, c_void_p, create_string_buffer, string_at
from decimal import Decimal
from typing import Any

from . import _library as c
from ._problem import CONVENTIONS, TOUR, Problem, is_pair, items_of, one_of, text_of
from ._results import Estimate, Puzzle, Tour, Verdict
from ._worker import Worker, meter

__all__ = [
    "Estimate", "Puzzle", "Tour", "Verdict",
    "check", "count", "estimate", "find", "puzzle", "sample", "tours",
]  # fmt: skip
__version__: str = c.library.ktour_version().decode()


def _problem_of(board: Any, options: dict[str, Any], source: int | None = None) -> Problem:
    given = options.get("clues")
    if isinstance(given, Puzzle):
        unneeded = ("start", "end", "prefix", "holes")
        own = {
            name: value for name, value in given._problem.options.items() if name not in unneeded
        }
        options = {**own, **options, "clues": str(given)}
    return Problem(board, options, source)


def _question_of(board: Any, options: dict[str, Any]) -> tuple[Problem, int]:
    """The problem, and its ktour_convention."""
    place = one_of(CONVENTIONS, options)
    rest = {name: value for name, value in options.items() if name not in CONVENTIONS}
    return _problem_of(board, rest), 0 if place is None else place + 1


def _seed_of(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else c.whole("seed", seed, 64)


def count(
    board: Any = None, *, progress: bool | Callable[[float], object] = False, **problem: Any
) -> int:
    """The exact number of tours: as sequences, but for closed ones as undirected cycles.

    `progress` shows a bar, by tqdm if that is installed; or is a function for the share done.
    """
    stated, convention = _question_of(board, problem)
    digits, done = c_char_p(), [0.0]
    note = c.OnProgress(lambda now, _context: done.__setitem__(0, now.contents.done))
    with meter(progress) as show:
        Worker(stated).run(
            "count", convention, note, None, byref(digits), poll=lambda: show(done[0])
        )
        show(1.0)
    # int() refuses a string of over 4,300 digits.
    return int(Decimal(string_at(digits).decode()))


def estimate(board: Any = None, *, seconds: float = 1, **problem: Any) -> Estimate:
    """About what `count` would give and take, from so many seconds of random probes."""
    stated, convention = _question_of(board, problem)
    made = c.Estimation()
    Worker(stated).run("estimate", convention, c.seconds("seconds", seconds), byref(made))
    return Estimate(made.tours, made.low, made.high, made.seconds, made.bytes)


def _one_tour(
    stated: Problem, name: str, before: tuple[object, ...], *after: object
) -> Tour | None:
    worker, path = Worker(stated), c_void_p()
    list(worker.batches(name, *before, byref(path), *after))
    if worker.outcome[0] == c.NO:
        return None
    c.require_ok(*worker.outcome)
    return Tour(stated, c.copy(path, stated.length * c.SQUARE_BYTES))


def find(
    board: Any = None, *, seed: int | None = None, time_limit: float = 10, **problem: Any
) -> Tour | None:
    """One tour, the same for the same seed; None if it is proved that there is none.

    Raises TimeoutError if a case that needs search is undecided after `time_limit` seconds.
    """
    lot = None if seed is None else byref(c_uint64(_seed_of(seed)))
    return _one_tour(
        _problem_of(board, problem), "find_seeded", (lot, c.seconds("time_limit", time_limit))
    )


def puzzle(
    board: Any = None,
    *,
    seed: int | None = None,
    keep: int = 0,
    time_limit: float = 60,
    **problem: Any,
) -> Puzzle | None:
    """Clues with one solution, none of them spare except to make up `keep`; None without a tour."""
    stated = _problem_of(board, problem)
    steps = create_string_buffer(stated.rows * stated.cols * c.SQUARE_BYTES)
    limits = _seed_of(seed), c.whole("keep", keep), c.seconds("time_limit", time_limit)
    solution = _one_tour(stated, "puzzle", limits, steps)
    return None if solution is None else Puzzle(solution, steps.raw)


def tours(board: Any = None, **problem: Any) -> Iterator[Tour]:
    """As many tours as `count` gives, each found only shortly before it is wanted."""
    stated, convention = _question_of(board, problem)
    size = stated.length * c.SQUARE_BYTES

    def each() -> Iterator[Tour]:
        worker = Worker(stated)
        try:
            for batch in worker.batches("list_batches", convention, worker.on_tours(), None):
                for at in range(0, len(batch), size):
                    yield Tour(stated, batch[at : at + size])
        finally:
            worker.stop()
        c.require_ok(*worker.outcome)

    return each()


def sample(board: Any = None, n: int = 1, *, seed: int | None = None, **problem: Any) -> list[Tour]:
    """`n` tours, each drawn uniformly and independently from those of `tours`."""
    stated, convention = _question_of(board, problem)
    worker = Worker(stated)
    drawn = worker.run(
        "draw", convention, c.whole("n", n, 64), _seed_of(seed), worker.on_tours(), None
    )
    return [Tour(stated, path) for path in drawn]


def _describe(stated: Problem, path: bytes) -> Verdict:
    made = c_void_p()
    status, message = stated.attempt("describe", path, len(path) // c.SQUARE_BYTES, byref(made))
    if status == c.NO:
        return Verdict(False, message)
    c.require_ok(status, message)
    return Verdict(True, **json.loads(c.take(made)))


def _judge_text(stated: Problem, text: bytes) -> Verdict:
    made = c_void_p()
    status, message = stated.attempt("read_path", text, len(text), byref(made))
    if status == c.NO:
        return Verdict(False, message)
    c.require_ok(status, message)
    return _describe(stated, c.take(made, stated.length * c.SQUARE_BYTES))


def check(tour: Any, board: Any = None, **problem: Any) -> Verdict:
    """Whether it is a tour of the problem, and of what kind; or its first fault.

    `tour` is a Tour, a list of squares, rows of step numbers, or text or a Path in any notation.
    Without a board, a Tour has its own problem, and any other the smallest board that holds it.
    """
    has_board = board is not None or problem.get("clues") is not None
    if isinstance(tour, Tour) and not has_board:
        own = tour._problem
        return _describe(_problem_of(own.board, {**own.options, **problem}), tour._path)
    stated = _problem_of(board, problem) if has_board else None
    is_graph = stated is not None and stated.graph is not None
    if is_graph or not isinstance(tour, str | os.PathLike):
        items = items_of("the tour", tour)
        is_listed = all(isinstance(item, str) or is_pair(item) for item in items)
        if stated is not None and (is_graph or is_listed):
            return _describe(stated, array("I", map(stated.square, items)).tobytes())
        if is_listed:
            tour = " ".join(
                item if isinstance(item, str) else "{},{}".format(*item) for item in items
            )
        else:
            tour = [
                ["#" if cell is None else cell for cell in items_of("a row", row)] for row in items
            ]
            tour = "\n".join(" ".join(map(str, row)) for row in tour)
    return _judge_text(stated or _problem_of(tour, problem, TOUR), text_of("the tour", tour))
