"""The training loop: a fixed budget of work, averaged weights, and early stopping on held-out learners."""

import copy
import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from tracing.bkt.interface import Epoch, Integers, Progress
from tracing.bkt.transformer.batches import Batch, Log, packed
from tracing.bkt.transformer.config import Config
from tracing.bkt.transformer.network import Network, Output
from tracing.bkt.transformer.scan import p_correct

VALIDATION_SHARE = 0.08
WARM_UP = 0.03
MIN_BATCHES = 16
# Longer histories are trained on in pieces, which bounds the memory that gradients take.
LONGEST = 10_000


def train(network: Network, log: Log, random: np.random.Generator, progress: Progress) -> list[Epoch]:
    """Leave `network` with the averaged weights that did best on the validation learners."""
    config, device = network.config, network.head.weight.device
    training, validation = _split(log.histories(), random)
    held_out = [log.batch(group, device) for group in packed(validation, 4 * config.batch_size)]
    plan = _plan(training, config, random)
    steps = sum(map(len, plan))

    student = copy.deepcopy(network).train()
    average = copy.deepcopy(network).eval()
    optimisers = _optimisers(student)
    schedules = [torch.optim.lr_scheduler.LambdaLR(o, lambda step: _pace(step, steps)) for o in optimisers]
    epochs: list[Epoch] = []
    best_loss, best_epoch, step = _validation_loss(average, held_out), 0, 0
    for groups in plan:
        losses = []
        for group in groups:
            batch = log.batch(group, device)
            output = student(batch)
            loss = _log_loss(output.p_correct, batch)
            student.zero_grad()
            ((loss + _penalties(output, batch, config)) * len(batch.step) / config.batch_size).backward()
            torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
            for optimiser, schedule in zip(optimisers, schedules):
                optimiser.step()
                schedule.step()
            step += 1
            with torch.no_grad():
                for mean, weight in zip(average.parameters(), student.parameters(), strict=True):
                    mean.lerp_(weight, 1 / (1 + config.ema * step))
            losses.append(loss.item())
            progress(step / steps)

        epochs.append(Epoch(float(np.mean(losses)), _validation_loss(average, held_out)))
        if epochs[-1].validation_loss < best_loss:
            best_loss, best_epoch = epochs[-1].validation_loss, len(epochs)
            network.load_state_dict(average.state_dict())
        elif len(epochs) - best_epoch >= config.patience:
            break
    progress(1.0)
    return epochs


def _split(histories: list[Integers], random: np.random.Generator) -> tuple[list[Integers], list[Integers]]:
    """Training and validation histories. A lone learner has to serve as both."""
    shuffled = _shuffled(histories, random)
    held_out = math.ceil(VALIDATION_SHARE * len(shuffled))
    training = shuffled[held_out:] or shuffled
    pieces = [rows[start : start + LONGEST] for rows in training for start in range(0, len(rows), LONGEST)]
    return pieces, shuffled[:held_out]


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


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    config = network.config
    matrices = [p for p in network.blocks.parameters() if p.ndim == 2] if config.muon else []
    decayed = [
        p
        for p in network.parameters()
        if p.ndim == 2 and p is not network.static.weight and not any(p is m for m in matrices)
    ]
    free = [p for p in network.parameters() if p.ndim < 2 or p is network.static.weight]
    groups = [{"params": decayed}, {"params": free, "weight_decay": 0.0}]
    o = [
        torch.optim.AdamW(
            groups, config.learning_rate, (0.9, 0.99), weight_decay=config.weight_decay, fused=True
        )
    ]
    if matrices:
        o.append(torch.optim.Muon(matrices, config.muon, weight_decay=config.weight_decay, ns_steps=3))
    return o


def _pace(step: int, steps: int) -> float:
    """The share of the full learning rate: a short climb, then a straight descent."""
    return min((step + 1) / (WARM_UP * steps + 1), 1 - 0.9 * step / steps)


def _log_loss(predicted: Tensor, batch: Batch) -> Tensor:
    return F.binary_cross_entropy(predicted, batch.correct[batch.by_skill].to(predicted.dtype))


def _penalties(output: Output, batch: Batch, config: Config) -> Tensor:
    size = output.offsets.square().mean()
    jumps = (output.offsets - output.offsets.roll(1, 0)).square() * (batch.opportunity > 0)[:, None]
    # Mastery has to predict the answer without the help of this step's guess and slip.
    mastery = _log_loss(0.1 + 0.85 * output.p_know, batch)
    return config.size_penalty * size + config.jump_penalty * jumps.mean() + config.mastery_weight * mastery


@torch.no_grad()
def _validation_loss(network: Network, batches: list[Batch]) -> float:
    total = sum(_log_loss(network(batch).p_correct, batch).item() * len(batch.step) for batch in batches)
    return total / sum(len(batch.step) for batch in batches)
