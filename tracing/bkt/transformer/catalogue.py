"""What training learnt about each skill and item, by which answers are read into the network's input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tracing.bkt.columns import spelt_as
from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.transformer import difficulty
from tracing.bkt.transformer.inputs import EVERY_ROW, ITEM_COLUMNS, ITEM_EASE, Log, features, sigmoid
from tracing.bkt.transformer.pairs import ItemPairs

FOLDS = 10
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
    item_table: Floats  # Difficulty, and then context if there are `pairs`.
    item_embedding: Integers  # Rare and unseen items share the last embedding.
    pairs: ItemPairs | None = None

    @classmethod
    def blank(cls, skills: Sequence[str] = ()) -> Self:
        """Every skill is alike, and no item is known. The pretrained network reads answers this way."""
        ease = np.zeros(len(skills) + 1)
        return cls(numbered(skills), {}, ease, np.zeros((1, ITEM_COLUMNS)), np.zeros(1, np.int64))

    @classmethod
    def of(cls, answers: Answers) -> Self:
        counts = np.bincount(answers.item[answers.item != NO_ITEM], minlength=len(answers.items) + 1)
        common = counts >= COMMON
        embedding = np.where(common, common.cumsum() - 1, common.sum())
        skill_ease, table, pairs = difficulty.skill_ease(answers), difficulty.item_table(answers), None
        if answers.items:
            ease = table[answers.item, ITEM_EASE]
            residual = answers.correct - sigmoid(skill_ease[answers.skill] + ease)
            table = np.hstack([table, difficulty.item_contexts(answers, ease, residual)])
            pairs = ItemPairs.of(answers, residual)
        return cls(numbered(answers.skills), numbered(answers.items), skill_ease, table, embedding, pairs)

    @property
    def common_items(self) -> int:
        return int(self.item_embedding[-1])

    def read(self, answers: Answers, newest: int | None = None) -> Log:
        """Encode the answers, or only the `newest` so many, which still draw on all before them."""
        # Unseen skills get numbers past the catalogue's, so that their histories stay apart.
        spare = enumerate(spelt_as(self.skills, answers.skills), start=len(self.skills))
        skill = np.array([self.skills.get(name, number) for number, name in spare], np.int64)[answers.skill]
        known = (self.items.get(name, NO_ITEM) for name in spelt_as(self.items, answers.items))
        item = np.array([*known, NO_ITEM])[answers.item]
        skill_ease, item_rows = self.skill_ease.take(skill, mode="clip"), self.item_table[item]

        rows = slice(-newest, None) if newest else EVERY_ROW
        inputs = features(answers, skill_ease, item_rows[:, :ITEM_COLUMNS], rows)
        if self.pairs:
            ease = item_rows[:, ITEM_EASE]
            residual = answers.correct - sigmoid(skill_ease + ease)
            related = self.pairs.features(answers.learner, item, ease, residual, rows)
            inputs = np.hstack([inputs, item_rows[rows, ITEM_COLUMNS:], related], dtype=np.float32)
        embedding = self.item_embedding[item[rows]]
        return Log(answers.learner[rows], skill[rows], embedding, answers.correct[rows], inputs)

    def read_out_of_fold(self, answers: Answers, random: np.random.Generator) -> Log:
        """Encode the answers that this was made of, each by a catalogue that was made without its learner.

        One that had seen an answer would give it away, and training would trust the catalogue too much.
        """
        fold = random.permutation(answers.learner.max() + 1)[answers.learner] % FOLDS
        parts = [
            self.of(answers.select(fold != number)).read(answers.select(fold == number)).features
            for number in np.unique(fold)
        ]
        inputs = np.concatenate(parts)[np.argsort(np.argsort(fold, kind="stable"))]
        return Log(answers.learner, answers.skill, self.item_embedding[answers.item], answers.correct, inputs)
