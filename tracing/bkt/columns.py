"""Checking and numbering a caller's columns, whether they are lists, arrays or pandas Series."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The caller's own name for a skill, an item or a resource: text or a number. 119 and "119" are one id.
Id: TypeAlias = Any

UNKNOWN = -1
# The words are DataShop's, where asking for a hint first counts as a wrong answer.
RESULTS = {1: True, "1": True, "correct": True, 0: False, "0": False, "incorrect": False, "hint": False}


def learner_numbers(values: Collection[Any]) -> NDArray[np.int64]:
    """Numbered from 0, in order of first appearance."""
    numbers, learners = _factorised(values)
    _refuse_missing(values, "learner", numbers, learners)
    # pandas reads a long CSV in chunks, and can give one learner as 7 in some and as "7" in others.
    names = [str(_plain(name, "learner")) if isinstance(name, int | float) else name for name in learners]
    return _factorised(names)[0][numbers]


def catalogued(
    values: Collection[Id], what: str, *, required: bool = False
) -> tuple[NDArray[np.int64], tuple[Id, ...]]:
    """Each row's place among the sorted ids, or UNKNOWN, and those ids as plain Python values."""
    numbers, found = _factorised(values)
    if required:
        _refuse_missing(values, what, numbers, found)
    ids = [None if _is_missing(value) else _plain(value, what) for value in found]
    known = set(ids) - {None}
    # Numbers sort first, so a column that holds both 119 and "119" keeps the number.
    by_text: dict[str, Id] = {}
    for name in sorted(known, key=lambda name: (isinstance(name, str), name)):
        by_text.setdefault(str(name), name)
    place = {text: number for number, text in enumerate(by_text)}
    places = np.array([place[str(name)] if name in known else UNKNOWN for name in ids], np.int64)
    return places[numbers], tuple(by_text.values())


def results(values: Collection[Any]) -> NDArray[np.bool_]:
    numbers, found = _factorised(values)
    _refuse_missing(values, "result", numbers, found)
    if odd := [number for number, value in enumerate(found) if value not in RESULTS]:
        rows = where(values, np.isin(numbers, odd))
        raise ValueError(f"A result must be 0 or 1, not {found[odd[0]]!r}. It is something else {rows}.")
    return np.array([RESULTS[value] for value in found], np.bool_)[numbers]


def spelt_as(known: Iterable[Id], ids: Iterable[Id]) -> tuple[Id, ...]:
    """The ids, each as `known` has it if it is there as text instead of a number, or the other way round."""
    by_text = {str(name): name for name in known}
    return tuple(by_text.get(str(name), name) for name in ids)


def _factorised(values: Collection[Any]) -> tuple[NDArray[np.int64], list[Any]]:
    if hasattr(values, "factorize"):
        numbers, found = values.factorize(use_na_sentinel=False)
        return numbers.astype(np.int64), found.tolist()
    seen: dict[Any, int] = defaultdict(count().__next__)
    plain = values.tolist() if isinstance(values, np.ndarray) else values
    return np.fromiter(map(seen.__getitem__, plain), np.int64, len(values)), list(seen)


def _is_missing(value: Any) -> bool:
    try:
        return value in (None, "") or bool(value != value)  # Only NaN and NaT differ from themselves.
    except TypeError:  # pandas.NA refuses to say.
        return True


def _plain(value: Any, what: str) -> Id:
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float):
        raise ValueError(f"Each {what} id must be text or a number, not {value!r}.")
    # One gap is enough for pandas to turn a column of integers into floats.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _refuse_missing(values: Collection[Any], what: str, numbers: NDArray[np.int64], found: list[Any]) -> None:
    if missing := [number for number, value in enumerate(found) if _is_missing(value)]:
        raise ValueError(f"The {what} is missing {where(values, np.isin(numbers, missing))}.")


def where(values: Any, faulty: NDArray[np.bool_]) -> str:
    """For an error message: how many rows are faulty, and one that the caller can look up."""
    rows, first = f"in {faulty.sum():,} of {len(faulty):,} rows", int(faulty.argmax())
    if hasattr(values, "iloc"):
        return f"{rows} of the column {values.name!r}, such as the one at index {values.index[first]}"
    return f"{rows}, such as the one at index {first}"
