"""Long calls run on a thread of their own, since Python hears Ctrl-C only between its own steps."""

import atexit
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import string_at
from queue import Empty, SimpleQueue

from ._library import SQUARE_BYTES, OnTours, library, require_ok
from ._problem import Problem

POLL_SECONDS = 0.1
STOP_SECONDS = 0.7
BATCHES_AHEAD = 4

_running: "weakref.WeakSet[Worker]" = weakref.WeakSet()


class Worker:
    """One call of a query's function, which may pass on tours through `on_tours`."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._batches: SimpleQueue[bytes | None] = SimpleQueue()
        self._room = threading.Semaphore(BATCHES_AHEAD)
        self._is_wanted = True
        self._thread: threading.Thread | None = None
        self._failure: BaseException | None = None
        self.outcome = (0, "")

    def on_tours(self) -> object:
        def receive(tours: int, squares: int, _context: int) -> bool:
            try:
                self._room.acquire()
                self._batches.put(string_at(tours, squares * SQUARE_BYTES))
            except MemoryError as failure:  # ctypes would print it, and go on
                self._failure = failure
            return self._is_wanted and self._failure is None

        return OnTours(receive)

    def _work(self, name: str, arguments: tuple[object, ...]) -> None:
        try:
            self.outcome = self._problem.attempt(name, *arguments)
        except BaseException as failure:
            self._failure = failure
        self._batches.put(None)

    def batches(
        self, name: str, *arguments: object, poll: Callable[[], object] = int
    ) -> Iterator[bytes]:
        """Makes the call, and ends it if this is closed or interrupted."""
        self._thread = threading.Thread(target=self._work, args=(name, arguments), daemon=True)
        _running.add(self)
        try:
            self._thread.start()
            while True:
                try:
                    batch = self._batches.get(timeout=POLL_SECONDS)
                except Empty:
                    poll()
                    continue
                if batch is None:
                    break
                self._room.release()
                yield batch
        except BaseException:
            self.stop()
            raise
        if self._failure is not None:
            raise self._failure

    def run(self, name: str, *arguments: object, poll: Callable[[], object] = int) -> list[bytes]:
        batches = list(self.batches(name, *arguments, poll=poll))
        require_ok(*self.outcome)
        return batches

    def stop(self) -> None:
        if not self._is_wanted:
            return
        self._is_wanted = False
        library.ktour_cancel(self._problem.query)
        self._room.release()
        thread = self._thread
        if thread is not None and thread.is_alive() and thread is not threading.current_thread():
            thread.join(STOP_SECONDS)


@atexit.register
def _stop_all() -> None:
    """A thread must not call back into an interpreter that has ended."""
    for worker in list(_running):
        worker.stop()


@contextmanager
def meter(progress: object) -> Iterator[Callable[[float], object]]:
    """What shows the share that is done: the user's function, tqdm, a plain line, or nothing."""
    if callable(progress):
        yield progress
        return
    if not progress:
        yield float
        return
    try:
        from tqdm.auto import tqdm
    except ImportError:
        try:
            yield lambda done: print(f"\r{done:6.1%}", end="", file=sys.stderr, flush=True)
        finally:
            print(file=sys.stderr)
        return
    with tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        yield lambda done: bar.update(done - bar.n)
