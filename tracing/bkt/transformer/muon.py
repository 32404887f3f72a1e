"""Muon: momentum whose every step is made nearly orthogonal, which gets further on a small budget.

PyTorch's own computes in bfloat16. On processors without it, that takes a third of the training time.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.9
ITERATIONS = 4


class Muon:
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        self.velocities = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]
        self.weight_decay = weight_decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, velocity in self.velocities:
            assert matrix.grad is not None
            velocity.lerp_(matrix.grad, 1 - MOMENTUM)
            direction = matrix.grad.lerp(velocity, MOMENTUM)
            rows, columns = matrix.shape
            direction = _orthogonal(direction.T).T if rows > columns else _orthogonal(direction)
            matrix.mul_(1 - rate * self.weight_decay).sub_(
                direction, alpha=rate * max(1, rows / columns) ** 0.5
            )


def _orthogonal(wide: Tensor) -> Tensor:
    """Newton-Schulz iteration: an odd polynomial pushes every singular value towards 1."""
    wide = wide / (wide.norm() + 1e-7)
    for _ in range(ITERATIONS):
        gram = wide @ wide.T
        wide = wide.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide
