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
from tracing.bkt.interface import NO_ITEM, Answers, Belief, Epoch, Progress, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters
from tracing.bkt.transformer import difficulty, drills
from tracing.bkt.transformer.inputs import Catalogue, Runs, numbered, packed
from tracing.bkt.transformer.network import PRESETS, Config, Network, bounded
from tracing.bkt.transformer.training import train

FORMAT = 1
TABLES = ("skill_ease", "item_table", "item_embedding")
TRACING_BATCH = 4096


@dataclass(frozen=True, eq=False)
class BKTransformer:
    network: Network
    catalogue: Catalogue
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
        answers = _as_seen(_without_unanswered(answers), config)
        random = np.random.default_rng(seed)
        classic = ClassicBKT.fit(answers, seed=seed, threads=threads)
        catalogue = Catalogue.of(answers)
        item_rows = difficulty.out_of_fold(answers, random)
        log = catalogue.read(answers, item_rows)
        runs = catalogue.read(*drills.simulate(answers, item_rows, random))
        with _seeded(seed), _threads(config, threads):
            start = [classic.parameters[skill] for skill in answers.skills]
            network = Network(config, start, catalogue.common_items).to(_device())
            epochs = train(network, log, runs, random, progress or (lambda share: None))
        return cls(network.eval(), catalogue, epochs)

    @cached_property
    def parameters(self) -> Mapping[str, Parameters]:
        static = bounded(self.network.static.weight).tolist()
        return {skill: Parameters(*static[number]) for skill, number in self.catalogue.skills.items()}

    @property
    def parameter_count(self) -> int:
        return sum(weight.numel() for weight in self.network.parameters())

    @torch.inference_mode()
    def trace(self, answers: Answers) -> Trace:
        log = self.catalogue.read(_as_seen(answers, self.network.config))
        columns = np.empty((len(answers), len(Trace._fields)))
        for group in packed(log.histories(), TRACING_BATCH):
            batch = log.batch(group, self.network.device)
            with _threads(self.network.config):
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
        return [skill for skill in answers.skills if skill not in self.catalogue.skills]

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays, one of which is JSON."""
        header = {
            "format": FORMAT,
            "config": asdict(self.network.config),
            "skills": list(self.catalogue.skills),
            "items": list(self.catalogue.items),
            "epochs": self.epochs,
        }
        weights = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        file = io.BytesIO()
        np.savez_compressed(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            **{name: getattr(self.catalogue, name) for name in TABLES},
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
            tables = (arrays[name] for name in TABLES)
            catalogue = Catalogue(numbered(header["skills"]), numbered(header["items"]), *tables)
            start = [DEFAULT_PARAMETERS] * len(catalogue.skills)
            network = Network(Config(**header["config"]), start, catalogue.common_items)
            network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
        return cls(network.to(_device()).eval(), catalogue, [Epoch(*epoch) for epoch in header["epochs"]])


def _as_seen(answers: Answers, config: Config) -> Answers:
    if config.item_difficulty:
        return answers
    return replace(answers, item=np.full(len(answers), NO_ITEM), items=())


def _without_unanswered(answers: Answers) -> Answers:
    """A selection of rows can name skills that it has no answers for. They count as unseen."""
    answered, skill = np.unique(answers.skill, return_inverse=True)
    return replace(answers, skill=skill, skills=tuple(answers.skills[number] for number in answered))


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


# PyTorch's seed and thread count belong to the whole process, so both are put back.
@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


@contextmanager
def _threads(config: Config, threads: int | None = None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1 if config.single_threaded else threads or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
