"""Draws that depend on the seed and the ids alone: not on their order, nor on Python's version."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

MAX_SEED = 2**31 - 1

Id = TypeVar("Id", int, str)


class Draw(NamedTuple):
    random: list[int]
    prioritised: list[int]


def shuffled(ids: Iterable[Id], seed: int | str) -> list[Id]:
    return sorted(ids, key=lambda each: hashlib.sha256(f"{seed}:{each}".encode()).digest())


def draw(scores: Mapping[int, float], seed: int, *, random: int, prioritised: int) -> Draw:
    """Draw the random part first, from all ids, so that it is a simple random sample by itself."""
    order = shuffled(scores, seed)
    rest = sorted(order[random:], key=lambda each: -scores[each])
    return Draw(order[:random], rest[:prioritised])


def digest_of(ids: Iterable[int]) -> str:
    return hashlib.sha256(",".join(map(str, sorted(ids))).encode()).hexdigest()
