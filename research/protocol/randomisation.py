"""Balanced allocation that anyone can repeat from the seed.

It uses only SHA-256, because Python does not promise that `random.shuffle` stays the same.
"""

import hashlib
from collections.abc import Mapping, Sequence


def allocate(strata: Mapping[int, str], seed: str, arms: Sequence[str]) -> dict[int, str]:
    """Deal the arms in turn to the ids, ordered by their stratum's hash and then by their own.

    Dealing on from one stratum into the next keeps the arms within one of each other, in each and overall.
    """

    def rank(kind: str, name: object) -> str:
        return hashlib.sha256(f"{seed}:{kind}:{name}".encode()).hexdigest()

    turns = sorted(arms, key=lambda arm: rank("arm", arm))
    order = sorted(strata, key=lambda unit: (rank("stratum", strata[unit]), rank("classroom", unit)))
    return {unit: turns[place % len(turns)] for place, unit in enumerate(order)}
