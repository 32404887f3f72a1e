"""BKTransformer behind the interface that it shares with classic BKT."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch

from tracing.bkt.classic import ClassicBKT
from tracing.bkt.interface import NO_ITEM, Answers, Belief, Epoch, Floats, Integers, Progress, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters
from tracing.bkt.transformer import difficulty
from tracing.bkt.transformer.batches import Log, packed
from tracing.bkt.transformer.config import PRESETS, Config
from tracing.bkt.transformer.features import Runs, features
from tracing.bkt.transformer.network import Network
from tracing.bkt.transformer.training import train

FORMAT = 1
TRACING_BATCH = 4096


@dataclass(frozen=True, eq=False)
class BKTransformer:
    network: Network
    skills: Mapping[str, int]
    items: Mapping[str, int]
    skill_ease: Floats  # These two have one more row, the last, for whatever training never saw.
    item_table: Floats
    slots: Integers
    epochs: Sequence[Epoch]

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
        """`preset` is a key of `PRESETS`, or a configuration of your own."""
        if isinstance(preset, str) and preset not in PRESETS:
            raise ValueError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
        if not len(answers):
            raise ValueError("There are no answers to train on.")
        config = PRESETS[preset] if isinstance(preset, str) else preset
        answers = _without_unanswered(answers)
        random = np.random.default_rng(seed)
        classic = ClassicBKT.fit(answers, seed=seed, threads=threads)
        skill_ease = difficulty.skill_ease(answers)
        inputs = features(answers, skill_ease[answers.skill], difficulty.out_of_fold(answers, random))
        common = np.append(
            np.bincount(answers.item[answers.item >= 0], minlength=len(answers.items))
            >= (config.items or 10**9),
            False,
        )
        slots = np.where(common, common.cumsum() - 1, common.sum())
        log = Log(answers.learner, answers.skill, slots[answers.item], answers.correct, inputs)
        with _torch_settings(seed, threads):
            network = Network(
                config, [classic.parameters[skill] for skill in answers.skills], int(common.sum())
            )
            epochs = train(network.to(_device()), log, random, progress or (lambda share: None))
        skills, items = _numbers(answers.skills), _numbers(answers.items)
        return cls(network.eval(), skills, items, skill_ease, difficulty.item_table(answers), slots, epochs)

    @cached_property
    def parameters(self) -> Mapping[str, Parameters]:
        static = self.network.bounded(self.network.static.weight).tolist()
        return {skill: Parameters(*static[number]) for skill, number in self.skills.items()}

    @property
    def parameter_count(self) -> int:
        return sum(weight.numel() for weight in self.network.parameters())

    @torch.inference_mode()
    def trace(self, answers: Answers) -> Trace:
        log = self._read(answers)
        columns = np.empty((len(answers), len(Trace._fields)))
        for group in packed(log.histories(), TRACING_BATCH):
            batch = log.batch(group, self.network.head.weight.device)
            output = self.network(batch)
            rows = np.concatenate(group)[batch.by_skill.cpu().numpy()]
            values = torch.column_stack([output.p_correct, output.p_know, output.parameters[:, 1:]])
            columns[rows] = values.cpu().numpy()
        return Trace(*columns.T)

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
        return [skill for skill in answers.skills if skill not in self.skills]

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays, one of which is JSON."""
        header = {
            "format": FORMAT,
            "config": asdict(self.network.config),
            "skills": list(self.skills),
            "items": list(self.items),
            "epochs": self.epochs,
        }
        weights = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        file = io.BytesIO()
        np.savez_compressed(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            skill_ease=self.skill_ease,
            item_table=self.item_table,
            slots=self.slots,
            **weights,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] != FORMAT:
                raise ValueError(
                    f"The model is in format {header['format']}, and this version reads {FORMAT}."
                )
            network = Network(
                Config(**header["config"]),
                [DEFAULT_PARAMETERS] * len(header["skills"]),
                int(arrays["slots"][-1]),
            )
            network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
            return cls(
                network.to(_device()).eval(),
                _numbers(header["skills"]),
                _numbers(header["items"]),
                arrays["skill_ease"],
                arrays["item_table"],
                arrays["slots"],
                [Epoch(*epoch) for epoch in header["epochs"]],
            )

    def _read(self, answers: Answers) -> Log:
        # Unseen skills keep numbers of their own, past the model's, so that their histories stay apart.
        unseen = enumerate(answers.skills, start=len(self.skills))
        skill = np.array([self.skills.get(name, number) for number, name in unseen], np.int64)[answers.skill]
        item = np.array([*(self.items.get(name, NO_ITEM) for name in answers.items), NO_ITEM])[answers.item]
        inputs = features(answers, self.skill_ease.take(skill, mode="clip"), self.item_table[item])
        return Log(answers.learner, skill, self.slots[item], answers.correct, inputs)


def _numbers(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _without_unanswered(answers: Answers) -> Answers:
    """A selection of rows can name skills that it has no answers for. They count as unseen."""
    answered, skill = np.unique(answers.skill, return_inverse=True)
    return replace(answers, skill=skill, skills=tuple(answers.skills[number] for number in answered))


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def _torch_settings(seed: int, threads: int | None) -> Iterator[None]:
    """PyTorch's seed and thread count belong to the whole process, so both are put back."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(before)
