"""The package, against plain counts, the page in docs/, and what users may pass it."""

import _thread
import doctest
import gc
import itertools
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from xml.dom import minidom

import networkx
import pytest

import ktour


def paths_of(graph):
    def extend(path):
        if len(path) == len(graph):
            yield tuple(path)
        for vertex in graph[path[-1]]:
            if vertex not in path:
                yield from extend([*path, vertex])

    return [path for start in graph for path in extend([start])]


def test_the_page_in_docs_is_true():
    page = Path(__file__).parents[2] / "docs" / "python.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert failed == 0 and tried > 10


@pytest.mark.parametrize("seed", range(25))
def test_graphs_agree_with_a_plain_search(seed):
    lot = random.Random(seed)
    graph = networkx.gnp_random_graph(lot.randint(3, 8), 0.6, seed=seed)
    graph = networkx.relabel_nodes(graph, lambda v: (v, "x") if v % 2 else -v)
    paths = paths_of(graph)
    cycles = [path for path in paths if graph.has_edge(path[0], path[-1])]
    start = lot.choice(list(graph))
    assert ktour.count(graph) == len(paths)
    assert ktour.count(graph, closed=True) == len(cycles) // (2 * len(graph))
    assert ktour.count(graph, start=start) == sum(path[0] == start for path in paths)
    assert sorted(map(tuple, ktour.tours(graph)), key=repr) == sorted(paths, key=repr)
    tour = ktour.find(graph)
    assert tuple(tour) in paths if paths else tour is None
    for edge in list(graph.edges)[:2]:
        making = sum(abs(path.index(edge[0]) - path.index(edge[1])) == 1 for path in paths)
        assert ktour.count(graph, require=edge) == making
        assert ktour.count(graph, forbid=[edge]) == len(paths) - making


def test_a_problem_may_be_stated_in_many_ways(tmp_path):
    drawing = tmp_path / "ring.txt"
    drawing.write_bytes("...\r\n.x.\r\n...\r\n".encode("utf-16"))
    assert ktour.count(drawing, holes="x") == ktour.count("...\n.#.\n...") == 16
    for hole in ("b2", ["b2"], (1, 1), iter([(1, 1)])):
        assert ktour.count((3, 3), remove=hole) == 16
    for moves in ("a1-b3", ("a1", "b3"), ["b3 a1"], [((4, 0), (2, 1))]):
        assert ktour.count(5, start="a1", require=moves) == ktour.count(5, prefix="a1 b3") == 152
    grid = [[1, 0, 0, 0, 7], [None] * 5, [0] * 5, [0] * 5, [0, 24, 0, 0, 5]]
    assert (
        ktour.count(clues=grid) == ktour.count(5, clues={"a5": 1, "e5": 7, "b1": 24, "e1": 5}) > 0
    )
    assert ktour.count(6, closed=True, classes=True) == 1245
    assert (
        ktour.count({1: [2, 3], 2: [3], 3: []})
        == ktour.count(iter([(1, 2, {}), (2, 3), (3, 1)]))
        == 6
    )


def test_counts_have_any_size():
    assert ktour.count("3x9000", closed=True) > 10**4300


def test_a_tour_is_a_sequence_with_a_grid_and_a_picture():
    tour = ktour.find(3, remove="b2", prefix="a3 b1")
    assert tour == ["a3", "b1", "c3", "a2", "c1", "b3", "a1", "c2"] and tour in {tour}
    assert tour.grid == [[1, 6, 3], [4, None, 8], [7, 2, 5]] and tour.coords[1] == (2, 1)
    assert str(tour) == "1 6 3\n4 # 8\n7 2 5"
    assert minidom.parseString(tour._repr_svg_()).documentElement.tagName == "svg"
    assert "<animate" in tour.svg(animate=True) and "steps" not in tour.svg(style="lines")
    assert ktour.find([(1, 2)])._repr_svg_() is None


def test_check_takes_each_form_of_a_tour():
    tour = ktour.find("5x6", closed=True)
    for form in (tour, list(tour), tour.coords, tour.grid, str(tour), tour.format("json")):
        for verdict in (ktour.check(form), ktour.check(form, "5x6")):
            assert verdict and verdict.closed
        assert "is closed" in ktour.check(form, closed=False, strictly_open=True).fault
    assert not ktour.check(tour[:-1]) and not ktour.check(tour, "6x6")
    fault = ktour.check([(0, 0), (1, 1)], networkx.grid_2d_graph(2, 2)).fault
    assert "((0, 0) to (1, 1)) is no edge" in fault


def test_samples_and_puzzles_follow_their_seeds():
    assert ktour.sample(6, 5, seed=1) == ktour.sample(6, 5, seed=1) != ktour.sample(6, 5, seed=2)
    puzzle = ktour.puzzle(6, seed=1, keep=15, closed=True)
    assert (
        len(puzzle.clues) == 15
        and ktour.find(6, clues=puzzle.clues, closed=True) == puzzle.solution
    )
    assert "given" in puzzle.svg(key=True) and "given" not in puzzle._repr_svg_()


@pytest.mark.parametrize(
    ("cause", "board", "keywords"),
    [
        ("directed", networkx.DiGraph([(1, 2)]), {}),
        ("matrix", [[0, 1, 1], [1, 0, 1], [1, 1, 0]], {}),
        ("no vertex 9", [(1, 2)], {"start": 9}),
        ("zero bytes", "5\0x", {}),
        ("too large", 10**30, {}),
        ("does not go", 5, {"closed": True, "strictly_open": True}),
        ("True or False", 5, {"closed": "no"}),
        ("whole number", 5, {"threads": 2**32}),
        ("use remove", 5, {"holes": ["a1"]}),
        ("hopeless", 14, {}),
    ],
)
def test_bad_input_is_a_value_error(cause, board, keywords):
    with pytest.raises(ValueError, match=cause):
        ktour.count(board, **keywords)


def test_no_argument_does_worse_than_raise():
    odd = [
        None,
        True,
        -1,
        2**70,
        1.5,
        float("nan"),
        "",
        "\ud800",
        "a1 \0",
        b"a1",
        (),
        (1,),
        (0, 9),
        [[]],
        {1: 2},
        object(),
    ]
    names = "leaper wrap remove holes start end prefix require forbid symmetry clues threads memory"
    calls = [
        (ktour.find, 3, {name: value})
        for name in [*names.split(), "seed", "time_limit"]
        for value in odd
    ]
    calls += [(ktour.find, [(1, 2)], {name: value}) for name in names.split() for value in odd]
    calls += itertools.product([ktour.count, ktour.check, ktour.puzzle, ktour.sample], odd, [{}])
    refused = 0
    for function, first, keywords in calls:
        try:
            function(first, **keywords)
        except ValueError:
            refused += 1
    assert refused > len(calls) * 3 // 4


def workers_end():
    deadline = time.monotonic() + 60
    while any("_work" in thread.name for thread in threading.enumerate()):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


@pytest.mark.parametrize(
    "endless",
    [
        lambda: ktour.count("8x9"),
        lambda: ktour.find(400, require="c3 d5", closed=True, time_limit=1e9),
        lambda: ktour.puzzle(24, time_limit=1e9),
        lambda: ktour.estimate(10, seconds=1e4),
        lambda: sum(1 for _ in ktour.tours(8)),
    ],
)
def test_ctrl_c_ends_a_long_call(endless):
    # A shell's background job is born ignoring it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    gc.collect()
    assert workers_end()


def test_leaving_a_list_ends_its_search():
    for tour in ktour.tours(8):
        assert len(tour) == 64
        break
    assert workers_end()
    script = "import ktour; kept = ktour.tours(8); next(kept)"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_progress_goes_to_a_function_to_tqdm_or_to_a_line(capsys, monkeypatch):
    shares = []
    assert ktour.count("7x8", closed=True, progress=shares.append) == 34524432316
    assert shares[-1] == 1 and min(shares) >= 0
    ktour.count(5, progress=True)
    assert "100%|" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    ktour.count(5, progress=True)
    assert "100.0%" in capsys.readouterr().err


def test_a_missing_system_library_is_named(tmp_path):
    shutil.copytree(Path(ktour.__file__).parent, tmp_path / "ktour")
    library = tmp_path / "ktour" / "libktour.abi3.so"
    library.write_bytes(library.read_bytes().replace(b"libjansson.so", b"libjansson.no"))
    ended = subprocess.run(
        [sys.executable, "-c", "import ktour"], cwd=tmp_path, capture_output=True
    )
    assert b"ImportError: libjansson.no" in ended.stderr
