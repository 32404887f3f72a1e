"""The transformer that turns a history into BKT parameters, step by step."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters
from tracing.bkt.transformer.attention import Attention, rotations, window_mask
from tracing.bkt.transformer.batches import Batch
from tracing.bkt.transformer.config import Config
from tracing.bkt.transformer.features import FEATURES, ITEM_EASE
from tracing.bkt.transformer.scan import p_correct, p_know_before

LOWEST = 1e-4
# Short of a half by enough to survive rounding. Capping learn and forget too keeps evidence from reversing.
HIGHEST = Parameters(prior=0.999, learn=0.499, forget=0.499, guess=0.499, slip=0.499)


class Output(NamedTuple):
    """One entry per answer, in the order of `Batch.by_skill`."""

    p_correct: Tensor
    p_know: Tensor
    parameters: Tensor
    offsets: Tensor


def bounded(logits: Tensor) -> Tensor:
    """The five parameters, each inside its range whatever the logits are."""
    logits = logits.double()
    return LOWEST + (logits.new_tensor(HIGHEST) - LOWEST) * logits.sigmoid()


class FallibleEmbedding(nn.Embedding):
    """One more row stands for anything unknown. Hiding some inputs in training is how that row is learnt."""

    def __init__(self, known: int, width: int, dropout: float) -> None:
        super().__init__(known + 1, width)
        self.unknown, self.dropout = known, dropout
        nn.init.normal_(self.weight, std=0.02)

    def forward(self, numbers: Tensor) -> Tensor:
        if self.training:
            hidden = torch.rand(numbers.shape, device=numbers.device) < self.dropout
            numbers = numbers.masked_fill(hidden, self.unknown)
        return super().forward(numbers.clamp(max=self.unknown))


class SwiGLU(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.gate = nn.Linear(config.width, config.hidden, bias=False)
        self.up = nn.Linear(config.width, config.hidden, bias=False)
        self.down = nn.Linear(config.hidden, config.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(F.silu(self.gate(x)) * self.up(x))


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(config.width)
        self.attention = Attention(config)
        self.feed_forward_norm = nn.LayerNorm(config.width)
        self.feed_forward = SwiGLU(config)

    def forward(self, x: Tensor, rotation: Tensor, mask: Tensor) -> Tensor:
        x = x + self.attention(self.attention_norm(x), rotation, mask)
        return x + self.feed_forward(self.feed_forward_norm(x))


class Network(nn.Module):
    """Untrained, it is classic BKT on `start`, shifted by item difficulty."""

    def __init__(self, config: Config, start: Sequence[Parameters], items: int) -> None:
        super().__init__()
        self.config = config
        share = (torch.tensor([*start, DEFAULT_PARAMETERS]) - LOWEST) / (torch.tensor(HIGHEST) - LOWEST)
        self.static = nn.Embedding.from_pretrained(share.logit(eps=0.01).float(), freeze=False)
        # An easy item is easier to guess and harder to slip on.
        self.ease_shift = nn.Parameter(torch.tensor([1.0, -1.0]))
        self.skill = FallibleEmbedding(len(start), config.width, config.skill_dropout)
        self.previous_skill = FallibleEmbedding(len(start), config.width, config.skill_dropout)
        self.item = FallibleEmbedding(items, config.width, config.item_dropout)
        self.read = nn.Linear(FEATURES, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(config.width)
        self.head = nn.Linear(config.width, len(HIGHEST))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    def forward(self, batch: Batch) -> Output:
        static = self.static(batch.skill.clamp(max=self.skill.unknown))
        guess_and_slip = batch.features[:, ITEM_EASE, None] * self.ease_shift
        offsets = self.offsets(batch)
        parameters = bounded(static + F.pad(guess_and_slip, (3, 0)) + offsets)[batch.by_skill]
        p_know = p_know_before(parameters, batch.correct[batch.by_skill], batch.opportunity)
        return Output(p_correct(p_know, parameters), p_know, parameters, offsets[batch.by_skill])

    def offsets(self, batch: Batch) -> Tensor:
        x = self.read(batch.features) + self.item(batch.item)
        x = x + self.skill(batch.skill) + self.previous_skill(batch.previous_skill)
        rotation = rotations(batch.step, self.config.width // self.config.heads)
        mask = window_mask(batch.step, self.config.window)
        for block in self.blocks:
            x = block(x, rotation, mask)
        return self.head(self.norm(x))
