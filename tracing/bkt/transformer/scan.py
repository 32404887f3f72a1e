"""The BKT recursion over many histories at once.

Up to scale, one answer multiplies the pair (unknown, known) by a 2×2 matrix. Matrix products are
associative, so n answers take log2(n) rounds of vector arithmetic.
"""

import torch
from torch import Tensor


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
