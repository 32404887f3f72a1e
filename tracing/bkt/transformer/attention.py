"""Causal attention over a sliding window, with rotary positions (RoPE)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tracing.bkt.transformer.config import Config

ROPE_BASE = 1000.0


def rotations(step: Tensor, head_width: int) -> Tensor:
    """A unit complex number for each step and pair of channels, shared by all heads."""
    pairs = torch.arange(0, head_width, 2, dtype=torch.float64, device=step.device)
    angle = step[:, None, None] * ROPE_BASE ** (-pairs / head_width)
    return torch.complex(angle.cos().float(), angle.sin().float())


def rope(x: Tensor, rotation: Tensor) -> Tensor:
    """Rotate `x`, of shape (time, heads, channels), so that dot products see only distance in time."""
    return torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * rotation).flatten(-2)


def window_mask(step: Tensor, window: int) -> Tensor:
    """What each step may see of its own block and the one before: its learner's last `window` steps."""
    keys = torch.arange(2 * window, device=step.device)
    distance = keys[window:, None] - keys
    reach = _blocks(step.clamp(max=window - 1), window)[:, None, :, None]
    return torch.where((distance >= 0) & (distance <= reach), 0.0, -torch.inf)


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
        q, k, v = (_blocks(part, self.config.window).transpose(1, 2) for part in (q, k, v))
        mixed = F.scaled_dot_product_attention(q, _with_previous(k), _with_previous(v), mask)
        return self.output(mixed.transpose(1, 2).reshape(-1, self.config.width)[: len(x)])


def _blocks(x: Tensor, window: int) -> Tensor:
    padding = x.new_zeros(-len(x) % window, *x.shape[1:])
    return torch.cat([x, padding]).unflatten(0, (-1, window))


def _with_previous(blocks: Tensor) -> Tensor:
    return torch.cat([blocks.roll(1, 0), blocks], dim=2)
