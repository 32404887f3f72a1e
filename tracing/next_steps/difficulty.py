"""Generators have no setting for difficulty, so a harder question is the most demanding of several drafts."""

import math
import re
from random import Random

from knowledge.generators import draft_item
from knowledge.models import Item

DRAFTS = 6
# This much more worked solution weighs as much as numbers ten times the size.
CHARACTERS_PER_DIGIT = 40


def demand_of(item: Item) -> float:
    numbers = re.findall(r"\d+", f"{item.question} {'' if item.choices else item.answer}")
    return sum(math.log10(int(number) + 1) for number in numbers) + len(item.solution) / CHARACTERS_PER_DIGIT


def demanding_seed(generator: str, rng: Random) -> int:
    seeds = [rng.randrange(2**31) for _draft in range(DRAFTS)]
    return max(seeds, key=lambda seed: demand_of(draft_item(generator, seed)))
