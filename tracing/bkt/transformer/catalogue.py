"""What a model remembers of the skills and items that it was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.transformer import difficulty
from tracing.bkt.transformer.batches import Log
from tracing.bkt.transformer.features import features

# With fewer answers than this, an item's own embedding would only memorise them.
COMMON = 30


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Each array has one more row than there are names: the last, for whatever training never saw."""

    skills: Mapping[str, int]
    items: Mapping[str, int]
    skill_ease: Floats
    item_table: Floats
    item_embedding: Integers  # Rare and unseen items share the last embedding.

    @classmethod
    def of(cls, answers: Answers) -> Self:
        common = (
            np.bincount(answers.item[answers.item != NO_ITEM], minlength=len(answers.items) + 1) >= COMMON
        )
        return cls(
            numbered(answers.skills),
            numbered(answers.items),
            difficulty.skill_ease(answers),
            difficulty.item_table(answers),
            np.where(common, common.cumsum() - 1, common.sum()),
        )

    @property
    def common_items(self) -> int:
        return int(self.item_embedding[-1])

    def read(self, answers: Answers, item_rows: Floats | None = None) -> Log:
        """Training answers bring `item_rows` of their own, because the catalogue's have seen them."""
        # Unseen skills get numbers past the catalogue's, so that their histories stay apart.
        spare = enumerate(answers.skills, start=len(self.skills))
        skill = np.array([self.skills.get(name, number) for number, name in spare], np.int64)[answers.skill]
        item = np.array([*(self.items.get(name, NO_ITEM) for name in answers.items), NO_ITEM])[answers.item]
        item_rows = self.item_table[item] if item_rows is None else item_rows
        inputs = features(answers, self.skill_ease.take(skill, mode="clip"), item_rows)
        return Log(answers.learner, skill, self.item_embedding[item], answers.correct, inputs)
