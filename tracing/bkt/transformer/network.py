"""The network in PyTorch, for training: a transformer sets BKT's five parameters, and BKT predicts from them.

It reads from the outside in: the network, its layers, the positions and the window that attention uses, and
last the BKT recursion. `inference` is the same network in NumPy, and must change with it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters
from tracing.bkt.transformer.config import HIGHEST, LOWEST, ROPE_BASE, Config
from tracing.bkt.transformer.inputs import FEATURES, ITEM_EASE, Batch


class Output(NamedTuple):
    """One entry per answer, in the order of `Batch.by_skill`."""

    p_correct: Tensor
    p_know: Tensor
    parameters: Tensor
    offsets: Tensor


class Network(nn.Module):
    """Untrained, it is classic BKT on the default parameters, shifted by item difficulty."""

    def __init__(self, config: Config, skills: int = 0, items: int = 0, features: int = FEATURES) -> None:
        super().__init__()
        self.config = config
        self.static = nn.Embedding.from_pretrained(
            unbounded([DEFAULT_PARAMETERS] * (skills + 1)), freeze=False
        )
        # An easy item is easier to guess and harder to slip on.
        self.ease_shift = nn.Parameter(torch.tensor([1.0, -1.0]))
        self.skill = FallibleEmbedding(skills, config.width, config.skill_dropout)
        self.previous_skill = FallibleEmbedding(skills, config.width, config.skill_dropout)
        self.item = FallibleEmbedding(items, config.width, config.item_dropout)
        self.read = nn.Linear(features, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(config.width)
        self.head = nn.Linear(config.width, len(HIGHEST))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    def tensors(self, batch: Batch[NDArray]) -> Batch[Tensor]:
        return Batch(*(torch.as_tensor(column, device=self.device) for column in batch))

    def forward(self, batch: Batch[Tensor]) -> Output:
        static = self.static(batch.skill.clamp(max=self.skill.unknown))
        guess_and_slip = batch.features[:, ITEM_EASE, None] * self.ease_shift
        offsets = self.offsets(batch)
        parameters = bounded(static + F.pad(guess_and_slip, (3, 0)) + offsets)[batch.by_skill]
        p_know = p_know_before(parameters, batch.correct[batch.by_skill], batch.opportunity)
        return Output(p_correct(p_know, parameters), p_know, parameters, offsets[batch.by_skill])

    def offsets(self, batch: Batch[Tensor]) -> Tensor:
        x = self.read(batch.features) + self.item(batch.item)
        x = x + self.skill(batch.skill) + self.previous_skill(batch.previous_skill)
        rotation = rotations(batch.step, self.config.width // self.config.heads)
        mask = window_mask(batch.step, self.config.window)
        for block in self.blocks:
            x = block(x, rotation, mask)
        return self.head(self.norm(x))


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


class Attention(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.project = nn.Linear(config.width, 3 * config.width, bias=False)
        self.output = nn.Linear(config.width, config.width, bias=False)

    def forward(self, x: Tensor, rotation: Tensor, mask: Tensor) -> Tensor:
        q, k, v = self.project(x).view(len(x), 3, self.config.heads, -1).unbind(1)
        if self.config.rope:
            q, k = rope(q, rotation), rope(k, rotation)
        q, k, v = (_windows(part, self.config.window).transpose(1, 2) for part in (q, k, v))
        mixed = F.scaled_dot_product_attention(q, _with_previous(k), _with_previous(v), mask)
        return self.output(mixed.transpose(1, 2).reshape(-1, self.config.width)[: len(x)])


class SwiGLU(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.gate = nn.Linear(config.width, config.hidden, bias=False)
        self.up = nn.Linear(config.width, config.hidden, bias=False)
        self.down = nn.Linear(config.hidden, config.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(F.silu(self.gate(x)) * self.up(x))


def rotations(step: Tensor, head_width: int) -> Tensor:
    """A unit complex number for each step and pair of channels, shared by all heads."""
    pairs = torch.arange(0, head_width, 2, dtype=torch.float64, device=step.device)
    angle = step[:, None, None] * ROPE_BASE ** (-pairs / head_width)
    return torch.complex(angle.cos().float(), angle.sin().float())


def rope(x: Tensor, rotation: Tensor) -> Tensor:
    """Rotate `x`, of shape (time, heads, channels), so that dot products see only distance in time."""
    return torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * rotation).flatten(-2)


def window_mask(step: Tensor, window: int) -> Tensor:
    """What each step may see of its own window and the one before: its learner's last `window` steps."""
    keys = torch.arange(2 * window, device=step.device)
    distance = keys[window:, None] - keys
    reach = _windows(step.clamp(max=window - 1), window)[:, None, :, None]
    return torch.where((distance >= 0) & (distance <= reach), 0.0, -torch.inf)


def _windows(x: Tensor, window: int) -> Tensor:
    """Cut time into windows, so that attention's cost grows with the length and not with its square."""
    padding = x.new_zeros(-len(x) % window, *x.shape[1:])
    return torch.cat([x, padding]).unflatten(0, (-1, window))


def _with_previous(windows: Tensor) -> Tensor:
    return torch.cat([windows.roll(1, 0), windows], dim=2)


def bounded(logits: Tensor) -> Tensor:
    """The five parameters, each inside its range whatever the logits are."""
    logits = logits.double()
    return LOWEST + (logits.new_tensor(HIGHEST) - LOWEST) * logits.sigmoid()


def unbounded(parameters: Sequence[Parameters]) -> Tensor:
    return ((torch.tensor(parameters) - LOWEST) / (torch.tensor(HIGHEST) - LOWEST)).logit(eps=0.01).float()


def p_know_before(parameters: Tensor, correct: Tensor, opportunity: Tensor) -> Tensor:
    """Mastery before each answer, given each answer's five parameters.

    Histories lie end to end, and `opportunity` counts from 0 within each.
    """
    prior, learn, forget, guess, slip = parameters.unbind(1)
    if_unknown = torch.where(correct, guess, 1 - guess)
    if_known = torch.where(correct, 1 - slip, slip)
    update = torch.stack(
        [(1 - learn) * if_unknown, forget * if_known, learn * if_unknown, (1 - forget) * if_known]
    )
    begin = torch.stack([1 - prior, 1 - prior, prior, prior])
    # A step is reached by the answer before it, so its own answer cannot touch it.
    product = torch.where(opportunity == 0, begin, update.roll(1, -1)).view(2, 2, -1)

    for level in range(int(opportunity.max()).bit_length()):
        earlier = product.roll(2**level, -1)
        joined = product[:, :1] * earlier[:1] + product[:, 1:] * earlier[1:]
        # Rescaling keeps long products in range. It cancels in the end, so it needs no gradient.
        product = torch.where(opportunity >= 2**level, joined / joined.detach().sum((0, 1)), product)

    unknown, known = product[:, 0]
    return known / (known + unknown)


def p_correct(p_know: Tensor, parameters: Tensor) -> Tensor:
    *_, guess, slip = parameters.unbind(1)
    return p_know * (1 - slip) + (1 - p_know) * guess
