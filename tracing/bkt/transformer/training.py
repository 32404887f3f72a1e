"""The training loop: a fixed budget of work, averaged weights, and early stopping on held-out learners."""

import copy
import itertools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from tracing.bkt.interface import Epoch, Floats, Integers, Progress
from tracing.bkt.transformer.config import Config
from tracing.bkt.transformer.drills import shortfall
from tracing.bkt.transformer.inputs import Batch, Log, packed
from tracing.bkt.transformer.network import Network, Output

# Enough learners are held out to give this many answers, within these shares of them all.
VALIDATION_ANSWERS = 10_000
VALIDATION_SHARES = (0.05, 0.2)
VALIDATION_BATCH = 4096
WARM_UP = 0.03
MIN_BATCHES = 16
DRILL_EVERY = 3
DRILL_BATCH = 384
PLAIN_GUESS, PLAIN_SLIP = 0.1, 0.05
# Longer histories are trained on in pieces, which bounds the memory that gradients take.
LONGEST = 10_000
MUON_MOMENTUM = 0.9
MUON_ITERATIONS = 4


class Split(NamedTuple):
    """Histories, as row numbers. A lone learner has to serve on both sides."""

    training: list[Integers]
    validation: list[Integers]

    @classmethod
    def of(cls, log: Log, random: np.random.Generator) -> Self:
        shuffled = _shuffled(log.histories(), random)
        share = np.clip(VALIDATION_ANSWERS / len(log.learner), *VALIDATION_SHARES)
        held_out = math.ceil(share * len(shuffled))
        training = shuffled[held_out:] or shuffled
        pieces = [
            rows[start : start + LONGEST] for rows in training for start in range(0, len(rows), LONGEST)
        ]
        return cls(pieces, shuffled[:held_out])


def train(
    network: Network,
    log: Log,
    split: Split,
    drill_log: Log,
    marks: Floats,
    random: np.random.Generator,
    progress: Progress,
) -> list[Epoch]:
    """Leave `network` with the averaged weights that did best on the validation learners."""
    config = network.config
    plan = _plan(split.training, config, random)
    steps = sum(map(len, plan))
    drill_groups = itertools.cycle(packed(drill_log.histories(), DRILL_BATCH))

    student = copy.deepcopy(network).train()
    average = copy.deepcopy(network).eval()
    optimiser = _Optimiser(student)
    pace = min(1, len(log.learner) / config.full_pace_answers) ** 0.5
    epochs: list[Epoch] = []
    best_loss, best_epoch, step = math.inf, 0, 0
    for groups in plan:
        losses = []
        for group in groups:
            batch = network.tensors(log.batch(group))
            output = student(batch)
            loss = _log_loss(output.p_correct, batch)
            total = (loss + _penalties(output, batch, config)) * len(batch.step) / config.batch_size
            if step % DRILL_EVERY == 0:
                histories = next(drill_groups)
                drill = network.tensors(drill_log.batch(histories))
                drill_marks = marks[drill_log.learner[[rows[0] for rows in histories]]]
                total = total + config.drill_weight * shortfall(student(drill).p_know, drill, drill_marks)
            optimiser.step(total, pace * _rate_factor(step, steps))
            step += 1
            with torch.no_grad():
                for mean, weight in zip(average.parameters(), student.parameters(), strict=True):
                    mean.lerp_(weight, 1 / (1 + config.averaging * step))
            losses.append(loss.item())
            progress(step / steps)

        epochs.append(Epoch(float(np.mean(losses)), mean_loss(average, log, split.validation)))
        if epochs[-1].validation_loss < best_loss:
            best_loss, best_epoch = epochs[-1].validation_loss, len(epochs)
            network.load_state_dict(average.state_dict())
        elif len(epochs) - best_epoch >= config.patience:
            break
    progress(1.0)
    return epochs


def _shuffled(histories: list[Integers], random: np.random.Generator) -> list[Integers]:
    return [histories[index] for index in random.permutation(len(histories))]


def _plan(
    histories: list[Integers], config: Config, random: np.random.Generator
) -> list[list[list[Integers]]]:
    """Each epoch's batches. The last epoch ends where the budget does."""
    answers = sum(map(len, histories))
    size = min(config.batch_size, max(answers // MIN_BATCHES, 64))
    plan, left = [], min(config.budget, config.max_epochs * answers)
    while left > 0:
        affordable = next(packed(_shuffled(histories, random), left))
        plan.append(list(packed(affordable, size)))
        left -= answers
    return plan


class _Optimiser:
    """Muon for the blocks' matrices and AdamW for the rest."""

    def __init__(self, network: Network) -> None:
        self.network, self.config = network, network.config
        matrices: list[Tensor] = []
        decayed: list[Tensor] = []
        free: list[Tensor] = []
        for name, weight in network.named_parameters():
            if weight.ndim < 2 or weight is network.static.weight:
                free.append(weight)
            else:
                (matrices if name.startswith("blocks.") else decayed).append(weight)
        groups: list[dict[str, Any]] = [{"params": decayed}, {"params": free, "weight_decay": 0.0}]
        self.adam = torch.optim.AdamW(groups, weight_decay=self.config.weight_decay, fused=True)
        self.muon = Muon(matrices, self.config.weight_decay)

    def step(self, loss: Tensor, pace: float) -> None:
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        for group in self.adam.param_groups:
            group["lr"] = pace * self.config.adam_rate
        self.adam.step()
        self.muon.step(pace * self.config.muon_rate)


def _rate_factor(step: int, steps: int) -> float:
    """The learning rate's multiplier: a short warm-up, then linear decay."""
    return min((step + 1) / (WARM_UP * steps + 1), 1 - 0.9 * step / steps)


def _log_loss(predicted: Tensor, batch: Batch[Tensor]) -> Tensor:
    return F.binary_cross_entropy(predicted, batch.correct[batch.by_skill].to(predicted.dtype))


def _penalties(output: Output, batch: Batch[Tensor], config: Config) -> Tensor:
    size = output.offsets.square().mean()
    jumps = (output.offsets - output.offsets.roll(1, 0)).square() * (batch.opportunity > 0)[:, None]
    # Mastery has to predict the answer without the help of this step's guess and slip.
    mastery = _log_loss(PLAIN_GUESS + (1 - PLAIN_GUESS - PLAIN_SLIP) * output.p_know, batch)
    return config.size_penalty * size + config.jump_penalty * jumps.mean() + config.mastery_weight * mastery


@torch.no_grad()
def mean_loss(network: Network, log: Log, histories: list[Integers]) -> float:
    batches = (network.tensors(log.batch(group)) for group in packed(histories, VALIDATION_BATCH))
    total = sum(_log_loss(network(batch).p_correct, batch).item() * len(batch.step) for batch in batches)
    return total / sum(map(len, histories))


class Muon:
    """Momentum whose every step is made nearly orthogonal, which gets further on a small budget.

    PyTorch's own computes in bfloat16. On processors without it, that takes a third of the training time.
    """

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        self.velocities = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]
        self.weight_decay = weight_decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, velocity in self.velocities:
            assert matrix.grad is not None
            velocity.lerp_(matrix.grad, 1 - MUON_MOMENTUM)
            direction = matrix.grad.lerp(velocity, MUON_MOMENTUM)
            rows, columns = matrix.shape
            direction = _orthogonal(direction.T).T if rows > columns else _orthogonal(direction)
            matrix.mul_(1 - rate * self.weight_decay).sub_(
                direction, alpha=rate * max(1, rows / columns) ** 0.5
            )


def _orthogonal(wide: Tensor) -> Tensor:
    """Newton-Schulz iteration: an odd polynomial pushes every singular value towards 1."""
    wide = wide / (wide.norm() + 1e-7)
    for _ in range(MUON_ITERATIONS):
        gram = wide @ wide.T
        wide = wide.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide
