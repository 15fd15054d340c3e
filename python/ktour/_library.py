"""libktour's functions with their C types, and the checks that keep bad values from them."""

import ctypes
import operator
from ctypes import (
    POINTER,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

OK, NO, BAD_INPUT, UNDECIDED, FAILURE, INCOMPLETE = 0, 1, 2, 3, 4, 75
SQUARE_BYTES = 4
ERROR_BYTES = 512


class Progress(ctypes.Structure):
    _fields_ = (("done", c_double), ("seconds_left", c_double))


class Estimation(ctypes.Structure):
    _fields_ = tuple((name, c_double) for name in ("tours", "low", "high", "seconds", "bytes"))


OnProgress = ctypes.CFUNCTYPE(None, POINTER(Progress), c_void_p)
OnTours = ctypes.CFUNCTYPE(c_bool, c_void_p, c_uint32, c_void_p)

# Each returns a status, and takes a ktour_error after these.
_FALLIBLE: dict[str, tuple[Any, ...]] = {
    "query_read": (c_int, c_char_p, c_size_t, c_char_p, c_void_p),
    "query_new_named_graph": (c_uint32, c_void_p, c_void_p, c_uint32, c_void_p),
    "set_piece": (c_void_p, c_char_p),
    "set_wrap": (c_void_p, c_int),
    "set_kind": (c_void_p, c_int),
    "set_symmetry": (c_void_p, c_int),
    "remove_square": (c_void_p, c_uint32),
    "require_move": (c_void_p, c_uint32, c_uint32),
    "forbid_move": (c_void_p, c_uint32, c_uint32),
    "set_end": (c_void_p, c_uint32),
    "set_prefix": (c_void_p, c_void_p, c_uint32),
    "set_clues": (c_void_p, c_void_p),
    "set_threads": (c_void_p, c_uint32),
    "set_memory": (c_void_p, c_uint64),
    "find_seeded": (c_void_p, c_void_p, c_double, c_void_p),
    "puzzle": (c_void_p, c_uint64, c_uint32, c_double, c_void_p, c_void_p),
    "estimate": (c_void_p, c_int, c_double, c_void_p),
    "count": (c_void_p, c_int, OnProgress, c_void_p, c_void_p),
    "list_batches": (c_void_p, c_int, OnTours, c_void_p),
    "draw": (c_void_p, c_int, c_uint64, c_uint64, OnTours, c_void_p),
    "read_squares": (c_void_p, c_int, c_char_p, c_void_p, c_void_p),
    "read_path": (c_void_p, c_char_p, c_size_t, c_void_p),
    "write": (c_void_p, c_void_p, c_uint32, c_void_p, c_uint32, c_void_p),
    "describe": (c_void_p, c_void_p, c_uint32, c_void_p),
}


def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(Path(__file__).with_name("libktour.abi3.so")))
    except OSError as cause:
        needs = "GMP, Jansson, zlib and OpenMP (on Debian: libgmp10 libjansson4 zlib1g libgomp1)"
        raise ImportError(f"{cause}; ktour needs {needs}") from None
    for name, types in _FALLIBLE.items():
        getattr(library, f"ktour_{name}").argtypes = (*types, c_char_p)
    for name in ("query_free", "cancel", "free", "rows", "cols", "tour_length"):
        getattr(library, f"ktour_{name}").argtypes = (c_void_p,)
    library.ktour_version.restype = c_char_p
    return library


library = _load()


def call(name: str, *arguments: object) -> tuple[int, str]:
    """The status and the message of a function. The GIL is free meanwhile."""
    error = ctypes.create_string_buffer(ERROR_BYTES)
    status = getattr(library, f"ktour_{name}")(*arguments, error)
    return status, error.value.decode(errors="replace")


def require_ok(status: int, message: str) -> None:
    if status == OK:
        return
    if status in (NO, BAD_INPUT):
        raise ValueError(message)
    raise TimeoutError(message) if status == UNDECIDED else RuntimeError(message)


def copy(address: c_void_p, size: int) -> bytes:
    """Unlike string_at, it takes 2 GB and more."""
    return bytes((ctypes.c_char * size).from_address(address.value or 0)) if size else b""


def take(made: c_void_p, size: int | None = None) -> bytes:
    """Copies and frees what the library made; a text needs no size."""
    try:
        return ctypes.string_at(made) if size is None else copy(made, size)
    finally:
        library.ktour_free(made)


def whole(name: str, value: Any, bits: int = 32) -> int:
    """ctypes would wrap a number that is out of range."""
    try:
        number = operator.index(value)
    except TypeError:
        number = -1
    if isinstance(value, bool) or not 0 <= number < 1 << bits:
        raise ValueError(f"{name} takes a whole number from 0 to 2**{bits} - 1, not {value!r}")
    return number


def seconds(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"{name} takes a number of seconds, not {value!r}")
    return float(max(min(value, float("1e300")), -1))


def word(name: str, value: object) -> bytes:
    """C would stop reading at a zero byte."""
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(f"{name} takes a string without zero bytes, not {value!r}")
    return value.encode()


def choice(name: str, value: object, choices: tuple[str, ...]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} takes {', '.join(choices)}; not {value!r}")
    return choices.index(value)
