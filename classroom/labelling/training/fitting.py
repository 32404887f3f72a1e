"""The training loop. It loads PyTorch, so only the `train_screening` command imports it."""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from tokenizers import Encoding, Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel, get_linear_schedule_with_warmup

from classroom.labelling.training.examples import Example, Variations
from core.language.networks import LOCAL_ONLY, fastest_float
from core.language.screener import BUCKETS, LABELS, SHIPPED_WEIGHTS, Screener, Spelling, letter_runs

BATCH_SIZE = 32
LEARNING_RATE = 1e-3
# In going on from the shipped weights: smaller steps, and other lines for each of the topic's, so that
# nothing is forgotten.
FURTHER_LEARNING_RATE = 4e-4
REHEARSED = 2
# Few tokens are names, so their share of the loss is raised.
NAME_WEIGHT = 5
# The inverse of the penalty on the spelling model's weights, as in scikit-learn's `C`.
SPELLING_FREEDOM = 20


def fit(
    folder: Path,
    examples: Sequence[Example],
    *,
    passes: int,
    seed: int,
    report: Callable[[int, int], None],
    topic: str | None = None,
) -> Screener:
    """`folder` holds the encoder. `report` is given the steps done, and the steps in all.

    With a `topic`, it goes on from the shipped weights, on that topic's lines and a sample of the others.
    """
    torch.manual_seed(seed)
    rng = random.Random(seed)
    # On a CPU the fused attention's backward pass is the slower one.
    encoder = AutoModel.from_pretrained(folder, dtype="auto", attn_implementation="eager", **LOCAL_ONLY)
    screener = Screener(encoder.requires_grad_(False))
    if topic:
        screener.load(SHIPPED_WEIGHTS)
    # Without the encoder's dropout a step is much quicker on a CPU, and the variations do its job.
    screener.attach_to(encoder.to(fastest_float()).eval())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding(pad_id=encoder.config.pad_token_id)

    variations = Variations(examples, rng)
    lines = [_with_rehearsal(topic, examples, rng) if topic else examples for _pass in range(passes)]
    batches = [batch for each in lines for batch in _batches(variations.of(each), tokenizer, rng)]
    rate = FURTHER_LEARNING_RATE if topic else LEARNING_RATE
    optimiser = torch.optim.AdamW(screener.parameters(), rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 15, len(batches))
    for step, batch in enumerate(batches, start=1):
        _loss(encoder, screener, batch, tokenizer.encode_batch([each.text for each in batch])).backward()
        torch.nn.utils.clip_grad_norm_(screener.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        report(step, len(batches))
    fit_spelling(screener.spelling, [*examples, *variations.hidden_in_schoolwork(examples)])
    return screener


def fit_spelling(spelling: Spelling, examples: Sequence[Example]) -> None:
    """Fitted separately from the encoder, so that the two make different mistakes."""
    texts = [each.text for each in examples]
    counts = torch.bincount(letter_runs(texts)[1], minlength=BUCKETS)
    spelling.rarity = (counts > 1) * (1 + torch.log(len(texts) / counts.clamp(min=1)))
    sparse, labels = spelling.features(texts), torch.tensor([LABELS.index(each.label) for each in examples])
    # SciPy does the two products, since PyTorch would sort the whole matrix for each gradient.
    features = csr_array((sparse.values().numpy(), tuple(sparse.indices().numpy())), shape=sparse.shape)
    optimiser = torch.optim.LBFGS(
        spelling.parameters(), max_iter=120, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        penalty = spelling.weight.square().sum() / (2 * SPELLING_FREEDOM)
        scores = torch.from_numpy(features @ spelling.weight.detach().numpy()).requires_grad_()
        total = cross_entropy(scores + spelling.bias, labels, reduction="sum") + penalty
        total.backward()
        spelling.weight.backward(torch.from_numpy(features.T @ np.asarray(scores.grad)))
        return total

    optimiser.step(loss)


def _with_rehearsal(topic: str, examples: Sequence[Example], rng: random.Random) -> list[Example]:
    new = [each for each in examples if each.topic == topic]
    others = [each for each in examples if each.topic != topic]
    return new + rng.sample(others, min(len(others), REHEARSED * len(new)))


def _batches(examples: Iterable[Example], tokenizer: Tokenizer, rng: random.Random) -> list[list[Example]]:
    """Lines of like length go together, so that little time is spent on padding."""
    ordered = sorted(examples, key=lambda each: len(tokenizer.encode(each.text)) + 3 * rng.random())
    batches = [ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)]
    rng.shuffle(batches)
    return batches


def _loss(encoder: Any, screener: Screener, batch: list[Example], encoded: list[Encoding]) -> torch.Tensor:
    ids = torch.tensor([each.ids for each in encoded])
    mask = torch.tensor([each.attention_mask for each in encoded])
    with torch.autocast("cpu", torch.bfloat16, enabled=encoder.dtype == torch.bfloat16):
        states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
    passages, names = screener(states.float(), mask)

    labels = torch.tensor([LABELS.index(each.label) for each in batch])
    in_a_name = torch.tensor([_in_a_name(*pair) for pair in zip(batch, encoded, strict=True)]).float()
    name_loss = binary_cross_entropy_with_logits(names[mask == 1], in_a_name[mask == 1])
    return cross_entropy(passages, labels, label_smoothing=0.03) + NAME_WEIGHT * name_loss


def _in_a_name(example: Example, encoded: Encoding) -> list[bool]:
    spans = example.name_spans
    return [any(start < to and since < end for since, to in spans) for start, end in encoded.offsets]
