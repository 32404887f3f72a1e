"""BKTransformer behind the interface that it shares with classic BKT."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from tracing.bkt.columns import spelt_as
from tracing.bkt.interface import NO_ITEM, Answers, Belief, Epoch, Progress, Trace
from tracing.bkt.parameters import Parameters
from tracing.bkt.transformer import inference
from tracing.bkt.transformer.catalogue import Catalogue, numbered
from tracing.bkt.transformer.config import PRESETS, PRETRAINING, Config
from tracing.bkt.transformer.inference import Weights
from tracing.bkt.transformer.inputs import Log, Runs, packed
from tracing.bkt.transformer.pairs import ItemPairs

FORMAT = 2  # Format 1 is the same, without item pairs and contexts.
SHIPPED_WEIGHTS = Path(__file__).with_name("pretrained.npz")
TABLES = ("skill_ease", "item_table", "item_embedding")
TRACING_BATCH = 1024


@dataclass(frozen=True, eq=False)
class BKTransformer:
    """Only fitting loads PyTorch. Everything else runs in NumPy."""

    config: Config
    weights: Weights
    catalogue: Catalogue
    epochs: Sequence[Epoch]

    @classmethod
    @cache
    def pretrained(cls) -> Self:
        """The shipped model. It was trained on simulated learners alone, and knows no skill or item."""
        return cls.from_bytes(SHIPPED_WEIGHTS.read_bytes())

    @classmethod
    def pretrain(
        cls, *, seed: int = 0, answers: int = PRETRAINING.budget, progress: Progress | None = None
    ) -> Self:
        """Train from nothing on so many simulated answers. The defaults made the shipped model."""
        from tracing.bkt.transformer import fitting

        config = replace(PRETRAINING, budget=answers)
        return cls(config, *fitting.pretrain(config, seed, progress or _ignore))

    @classmethod
    def fit(
        cls,
        answers: Answers,
        *,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress | None = None,
        preset: str | Config = "small",
    ) -> Self:
        """Go on from the pretrained weights. `preset` is a key of `PRESETS`, or your own configuration."""
        if isinstance(preset, str) and preset not in PRESETS:
            raise ValueError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
        if not len(answers):
            raise ValueError("There are no answers to train on.")
        config = PRESETS[preset] if isinstance(preset, str) else preset
        answers = _as_seen(_without_unanswered(answers), config)
        from tracing.bkt.transformer import fitting

        start = cls.pretrained().weights
        return cls(config, *fitting.fit(answers, config, start, seed, threads, progress or _ignore))

    @cached_property
    def parameters(self) -> Mapping[str, Parameters]:
        static = inference.bounded(self.weights["static.weight"]).tolist()
        return {skill: Parameters(*static[number]) for skill, number in self.catalogue.skills.items()}

    @property
    def parameter_count(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def trace(self, answers: Answers) -> Trace:
        log = self._read(answers)
        columns = np.empty((len(answers), len(Trace._fields)))
        for group in packed(log.histories(), TRACING_BATCH):
            batch = log.batch(group)
            rows = np.concatenate(group)[batch.by_skill]
            steps = inference.parameters(self.config, self.weights, batch)[batch.by_skill]
            columns[rows, :2] = inference.predictions(steps, log.correct[rows], batch.opportunity)
            columns[rows, 2:] = steps[:, 1:]
        return Trace(*columns.T)

    def newest_parameters(self, answers: Answers) -> Parameters:
        """What `trace` uses at the last row, whose own result plays no part.

        `prior` is the learner's mastery only if that row is her first on its skill.
        """
        if not len(answers):
            raise ValueError("There are no answers to find parameters for.")
        # Each layer looks one window further back, and the oldest row in reach reads the skill before it.
        reach = self.config.layers * (self.config.window - 1) + 2
        log = self._read(answers.select(answers.learner == answers.learner[-1]), reach)
        steps = inference.parameters(self.config, self.weights, log.batch(log.histories()))
        return Parameters(*steps[-1].tolist())

    def beliefs(self, answers: Answers) -> dict[tuple[int, str], Belief]:
        """The parameters are those of the newest answer, and mastery is where the next will start."""
        steps = np.column_stack(self.trace(answers)[1:])
        runs = Runs(answers.learner, answers.skill)
        attempts = runs.count() + 1
        beliefs = {}
        for row in runs.last_rows():
            newest = Parameters(*steps[row].tolist())
            p_know = newest.mastery([answers.correct[row]])
            key = int(answers.learner[row]), answers.skills[answers.skill[row]]
            beliefs[key] = Belief(int(attempts[row]), p_know, *newest[1:])
        return beliefs

    def unseen_skills(self, answers: Answers) -> list[str]:
        """None for the pretrained model, which is made for skills that it has not seen."""
        known = self.catalogue.skills
        return [skill for skill in spelt_as(known, answers.skills) if skill not in known] if known else []

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays, one of which is JSON."""
        header = {
            "format": FORMAT,
            "config": asdict(self.config),
            "skills": list(self.catalogue.skills),
            "items": list(self.catalogue.items),
            "epochs": self.epochs,
        }
        file = io.BytesIO()
        np.savez_compressed(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header, default=np.generic.item).encode(), np.uint8),
            **{name: getattr(self.catalogue, name) for name in TABLES},
            **(self.catalogue.pairs._asdict() if self.catalogue.pairs else {}),
            **self.weights,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] not in (1, FORMAT):
            raise ValueError(
                f"The model is in format {header['format']}, and this version reads 1 and {FORMAT}."
            )
        tables = {name: arrays.pop(name) for name in TABLES}
        pairs = ItemPairs(*map(arrays.pop, ItemPairs._fields)) if "pair_keys" in arrays else None
        catalogue = Catalogue(numbered(header["skills"]), numbered(header["items"]), **tables, pairs=pairs)
        return cls(
            Config(**header["config"]), arrays, catalogue, [Epoch(*epoch) for epoch in header["epochs"]]
        )

    def _read(self, answers: Answers, newest: int | None = None) -> Log:
        return self.catalogue.read(_as_seen(answers, self.config), newest)


def _ignore(share: float) -> None:
    pass


def _as_seen(answers: Answers, config: Config) -> Answers:
    if config.item_difficulty:
        return answers
    return replace(answers, item=np.full(len(answers), NO_ITEM), items=())


def _without_unanswered(answers: Answers) -> Answers:
    """A selection of rows can name skills that it has no answers for. They count as unseen."""
    answered, skill = np.unique(answers.skill, return_inverse=True)
    return replace(answers, skill=skill, skills=tuple(answers.skills[number] for number in answered))
