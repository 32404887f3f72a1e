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
from tracing.bkt.transformer.features import FEATURES
from tracing.bkt.transformer.scan import p_correct, p_know_before

LOWEST = 1e-4


class Output(NamedTuple):
    """One entry per answer, in the order of `Batch.by_skill`."""

    p_correct: Tensor
    p_know: Tensor
    parameters: Tensor
    static: Tensor
    offsets: Tensor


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
    """Before training it is classic BKT on `start`. The skill after the last is any unseen one."""

    def __init__(self, config: Config, start: Sequence[Parameters], items: int) -> None:
        super().__init__()
        self.config = config
        self.unseen = len(start)
        self.highest = torch.tensor(
            [0.999, config.ceiling, config.ceiling, 0.499, 0.499], dtype=torch.float64
        )
        share = (torch.tensor([*start, DEFAULT_PARAMETERS]) - LOWEST) / (self.highest - LOWEST)
        self.static = nn.Embedding.from_pretrained(share.logit(eps=0.01).float(), freeze=False)
        self.skill = nn.Embedding(len(start) + 1, config.width)
        self.previous_skill = nn.Embedding(len(start) + 1, config.width)
        self.items = items
        self.item = nn.Embedding(items + 1, config.width)
        self.read = nn.Linear(FEATURES, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(config.width)
        self.head = nn.Linear(config.width, 5)
        self.ease_shift = nn.Parameter(torch.tensor([1.0, -1.0]))
        for embedding in self.skill, self.previous_skill, self.item:
            nn.init.normal_(embedding.weight, std=0.02)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def bounded(self, logits: Tensor) -> Tensor:
        return LOWEST + (self.highest.to(logits.device) - LOWEST) * logits.double().sigmoid()

    def forward(self, batch: Batch) -> Output:
        batch = batch._replace(
            skill=batch.skill.clamp(max=self.unseen),
            previous_skill=batch.previous_skill.clamp(max=self.unseen),
        )
        offsets = self.offsets(batch)[batch.by_skill]
        static = self.static(batch.skill[batch.by_skill])
        # An easy item is easier to guess and harder to slip on.
        item_shift = F.pad(batch.features[batch.by_skill, :1] * self.ease_shift, (3, 0))
        parameters = self.bounded(static + item_shift + offsets)
        p_know = p_know_before(parameters, batch.correct[batch.by_skill], batch.opportunity)
        return Output(p_correct(p_know, parameters), p_know, parameters, self.bounded(static), offsets)

    def offsets(self, batch: Batch) -> Tensor:
        x = self.read(batch.features)
        x = x + self.skill(self._sometimes_unseen(batch.skill))
        x = x + self.previous_skill(self._sometimes_unseen(batch.previous_skill))
        if self.config.items:
            item = batch.item
            if self.training:
                item = item.masked_fill(
                    torch.rand(item.shape, device=item.device) < self.config.item_dropout, self.items
                )
            x = x + self.item(item)
        x = F.dropout(x, self.config.drop, self.training)
        rotation = rotations(batch.step, self.config.width // self.config.heads)
        mask = window_mask(batch.step, self.config.window)
        for block in self.blocks:
            x = block(x, rotation, mask)
        return self.head(self.norm(x))

    def _sometimes_unseen(self, skill: Tensor) -> Tensor:
        """Hiding skills in training is how the network learns to treat one that it has never met."""
        if not self.training:
            return skill
        hidden = torch.rand(skill.shape, device=skill.device) < self.config.skill_dropout
        return skill.masked_fill(hidden, self.unseen)
