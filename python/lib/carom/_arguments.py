"""Turns what users pass into plain arrays and numbers, or says which argument and row is wrong."""

import operator
import os
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._carom import check_memory

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]
Array = TypeVar("Array", bound=NDArray[Any])

MOST_THREADS = 1024
MOST_WHOLE = 2**63 - 1
# No key of a scene is nested more deeply than a list of points.
MOST_DEPTH = 3


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _array(value: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values: fill them or leave their rows out")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of one length") from error


def floats(value: ArrayLike, name: str) -> Floats:
    """Finite numbers, in the shape that they came in."""
    array = _array(value, name)
    if array.dtype.kind == "O" and all(hasattr(item, "__float__") for item in array.flat):
        try:
            array = array.astype(np.float64)
        except (OverflowError, TypeError, ValueError) as error:
            raise ValueError(f"{name}: {error}") from error
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be real numbers, not {array.dtype if array.ndim else type(value).__name__}")
    # A broadcast array may stand for far more numbers than it holds.
    check_memory(24.0 * array.size, name)
    with np.errstate(over="ignore"):
        converted: Floats = np.require(array, np.float64, "A")
    if not np.isfinite(converted).all():
        place = np.argwhere(~np.isfinite(converted))[0]
        row = f", row {place[0]}" if place.size else ""
        raise ValueError(f"{name}{row}: {converted[tuple(place)]} is not a finite number")
    return converted


def number(value: float, name: str) -> float:
    array = floats(value, name)
    if array.ndim:
        raise TypeError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def duration(value: float, name: str) -> float:
    seconds = number(value, name)
    if seconds < 0:
        raise ValueError(f"{name} must not be negative, and is {seconds}")
    return seconds


def whole(value: Any, name: str, least: int = 0, most: int = MOST_WHOLE) -> int:
    """A float will do if it is whole, as 1e6 is."""
    try:
        count = int(value) if isinstance(value, float | np.floating) and value.is_integer() else operator.index(value)
    except TypeError as error:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from error
    if not least <= count <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {count}")
    return count


def switch(value: bool, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def text(value: str | None, name: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def color(value: str | ArrayLike | None) -> str | None:
    """As CSS."""
    if value is None or isinstance(value, str):
        return value
    if np.shape(value) != (3,):
        raise TypeError(f"color must be a CSS colour, or red, green and blue from 0 to 255, not {value!r}")
    return "#" + bytes(whole(level, "color", most=255) for level in np.asarray(value)).hex()


def path(value: str | os.PathLike[str], name: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a string or a path, not {type(value).__name__}")
    return os.fsdecode(value)


def thread_count(threads: int | None) -> int | None:
    return None if threads is None else whole(threads, "threads", 1, MOST_THREADS)


def pair(value: ArrayLike, name: str) -> tuple[float, float]:
    array = floats(value, name)
    if array.shape != (2,):
        given = f"an array of shape {array.shape}" if array.ndim else "one"
        raise ValueError(f"{name} must be two numbers, as (x, y), not {given}")
    return float(array[0]), float(array[1])


def points(value: ArrayLike, name: str) -> Floats:
    """Any number of rows of x and y. A lone pair is one row."""
    array = floats(value, name)
    if array.shape in [(0,), (2,)]:
        return array.reshape(-1, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        hint = ": transpose it" if array.ndim == 2 and array.shape[0] == 2 else ""
        raise ValueError(f"{name} must have the shape (n, 2), not {array.shape}{hint}")
    return array


def vectors(value: ArrayLike, name: str, count: int) -> Floats:
    """A row of x and y for each of `count` balls, or one row or number for all."""
    array = floats(value, name)
    if array.shape not in [(), (2,), (1, 2), (count, 2)] and (count, array.shape) != (0, (0,)):
        raise ValueError(f"{name} must have the shape ({count}, 2) or be one pair, not {array.shape}")
    return np.broadcast_to(array, (count, 2)) if array.size else np.empty((0, 2))


def scalars(value: ArrayLike, name: str, count: int) -> Floats:
    """A number for each of `count` balls, or one for all."""
    array = floats(value, name)
    if array.shape not in [(), (1,), (count,)]:
        raise ValueError(f"{name} must have the shape ({count},) or be one number, not {array.shape}")
    return np.broadcast_to(array, (count,))


def rows_of(wanted: ArrayLike, ids: Ids, name: str) -> Ids:
    """The rows of the balls whose ids are `wanted`, or that a mask over all balls picks."""
    array = _array(list(wanted) if isinstance(wanted, set | frozenset) else wanted, name)
    if array.dtype.kind == "b":
        if array.shape != ids.shape:
            raise ValueError(f"{name}, as a mask, must have the shape {ids.shape}, not {array.shape}")
        return np.flatnonzero(array).astype(np.int64)
    if array.size and (array.dtype.kind not in "iu" or array.ndim > 1):
        raise TypeError(f"{name} must be a list of ids or a mask, not {array.dtype} of shape {array.shape}")
    listed = array.astype(np.int64).reshape(-1)
    missing = np.flatnonzero(~np.isin(listed, ids))
    if missing.size:
        raise ValueError(f"{name}, row {missing[0]}: no ball has the id {array.flat[missing[0]]}")
    return np.searchsorted(ids, listed).astype(np.int64)


def plain(value: object, name: str, depth: int = 0) -> object:
    """The value of a scene's key, made of nothing but what TOML has. Keys that are `None` are left out."""
    if depth > MOST_DEPTH:
        raise ValueError(f"{name} is nested too deeply")
    if isinstance(value, np.ndarray | np.generic):
        value = value.astype(np.float64).tolist() if value.dtype.kind == "f" else value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item, str(key), depth + 1) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item, name, depth + 1) for item in value]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, int) and abs(value) > MOST_WHOLE:
        raise ValueError(f"{name} is too large")
    if isinstance(value, bool | int | float | str):
        return value
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"{name} must be a number, a string or a list of numbers, not {type(value).__name__}")
