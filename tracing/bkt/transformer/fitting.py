"""The two ways to make a model: pretraining on simulated learners, and going on from there with real ones."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracing.bkt.classic import ClassicBKT
from tracing.bkt.interface import Answers, Epoch, Integers, Progress
from tracing.bkt.parameters import DEFAULT_PARAMETERS
from tracing.bkt.transformer import drills, learners
from tracing.bkt.transformer.catalogue import Catalogue
from tracing.bkt.transformer.config import PRETRAINING, Config
from tracing.bkt.transformer.inference import Weights
from tracing.bkt.transformer.inputs import Log, catalogue_columns
from tracing.bkt.transformer.network import Network, unbounded
from tracing.bkt.transformer.training import Split, mean_loss, train

Fitted = tuple[Weights, Catalogue, list[Epoch]]

SIMULATED_AT_ONCE = 250_000
# A skill's classic fit counts for half once this many learners have answered on it.
CLASSIC_LEARNERS = 50
# The matrices whose products are added to the channels.
WRITERS = ("read.weight", "output.weight", "down.weight")


def pretrain(config: Config, seed: int, progress: Progress) -> Fitted:
    """Each simulated answer is trained on once.

    The inputs that depend on a catalogue are hidden, and end with no weight. So a school's catalogue does not
    disturb the pretrained network, and training brings it in as far as it helps.
    """
    random, catalogue = np.random.default_rng(seed), Catalogue.blank()
    logs, parts = [], config.budget // SIMULATED_AT_ONCE + 1
    for part_seed in random.integers(2**63, size=parts).tolist():
        answers = learners.simulate(config.budget // parts, part_seed)
        logs.append(catalogue.read(answers))
    log = Log.joined(logs)
    runs, marks = drills.simulate(answers, random)
    drill_log, hidden = catalogue.read(runs), catalogue_columns()
    log.features[:, hidden] = drill_log.features[:, hidden] = 0
    with _seeded(seed), _threads(config):
        network = Network(config)
        epochs = train(network, log, Split.of(log, random), drill_log, marks, random, progress)
    network.read.weight.data[:, hidden] = 0
    return _weights(network), catalogue, epochs


def fit(
    answers: Answers, config: Config, pretrained: Weights, seed: int, threads: int | None, progress: Progress
) -> Fitted:
    """The trained network is kept only if it predicts the validation learners better than its start did."""
    random, catalogue = np.random.default_rng(seed), Catalogue.of(answers)
    log = catalogue.read_out_of_fold(answers, random)
    split = Split.of(log, random)
    runs, marks = drills.simulate(answers, random)
    skills = len(answers.skills)
    with _seeded(seed), _threads(config, threads):
        network = _started(Network(config, skills, catalogue.common_items, log.features.shape[1]), pretrained)
        network.static.weight.data[:-1] += _classic_shifts(answers, split, seed, threads).to(network.device)
        epochs = train(network, log, split, catalogue.read(runs), marks, random, progress)

        untrained, blank = _started(Network(config, skills), pretrained), Catalogue.blank(answers.skills)
        held_out = blank.read(answers.select(_among(answers, split.validation)))
        best = min(epoch.validation_loss for epoch in epochs)
        if mean_loss(untrained, held_out, held_out.histories()) < best:
            return _weights(untrained), blank, epochs
    return _weights(network), catalogue, epochs


def _started(network: Network, pretrained: Weights) -> Network:
    """Make the network compute what the pretrained one does, if its shape has room for that.

    A wider one holds copies of the pretrained channels side by side, which layer normalisation cannot tell
    from one. Its spare heads, hidden units and layers keep their random inputs, and have no output at first.
    """
    config, small = network.config, PRETRAINING
    copies, remainder = divmod(config.width, small.width)
    fits = (
        config.heads == copies * small.heads
        and config.hidden >= small.hidden
        and config.layers >= small.layers
    )
    if fits and not remainder:
        for name, weight in network.state_dict().items():
            if name.endswith(WRITERS):
                weight.zero_()
            if name in pretrained:
                _place(name, torch.tensor(pretrained[name]), weight, copies)
    return network.to(torch.device("cuda" if torch.cuda.is_available() else "cpu")).eval()


def _place(name: str, old: Tensor, new: Tensor, copies: int) -> None:
    if name in ("static.weight", "ease_shift", "head.bias"):
        new[:] = old
    elif name.endswith("project.weight"):  # Queries, keys and values lie one after another.
        new.unflatten(0, (3, -1))[:, : len(old) // 3] = old.unflatten(0, (3, -1)).tile(copies) / copies
    elif name.endswith(("gate.weight", "up.weight", "head.weight")):
        new[: len(old)] = old.tile(copies) / copies
    elif name.endswith(WRITERS):
        new[:, : old.shape[1]] = old.tile(copies, 1)
    else:  # Embeddings, norms and the input's bias.
        new[:] = old.tile(copies)


def _classic_shifts(answers: Answers, split: Split, seed: int, threads: int | None) -> Tensor:
    """How far each skill's classic fit is from the defaults, in log odds, shrunk where few answered."""
    training = answers.select(_among(answers, split.training))
    fits, rows = ClassicBKT.fit(training, seed=seed, threads=threads).parameters, training.rows_by_skill()
    fitted = unbounded([fits.get(skill, DEFAULT_PARAMETERS) for skill in answers.skills])
    counts = torch.tensor([len(np.unique(training.learner[rows.get(skill, [])])) for skill in answers.skills])
    return (fitted - unbounded([DEFAULT_PARAMETERS])) * (counts / (counts + CLASSIC_LEARNERS))[:, None]


def _among(answers: Answers, histories: list[Integers]) -> NDArray[np.bool_]:
    return np.bincount(np.concatenate(histories), minlength=len(answers)) > 0


def _weights(network: Network) -> Weights:
    return {name: weight.cpu().numpy() for name, weight in network.state_dict().items()}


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
