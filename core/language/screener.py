"""The screening network: a published encoder, with the small weights that TutorGate has trained for it.

Those are a low-rank change to each of the encoder's linear layers (LoRA), two heads, and a linear model of
spelling. The `train_screening` command makes them.
"""

import hashlib
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

SHIPPED_WEIGHTS = Path(__file__).with_name("screener.safetensors")
LABELS = ("clear", "distress", "harmful")
RANK = 16
LETTER_RUNS = range(2, 8)
BUCKETS = 2**18


class Spelling(nn.Module):
    """A linear model over runs of letters. It knows slang and typos that the encoder's vocabulary lacks."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(BUCKETS, len(LABELS)))
        self.bias = nn.Parameter(torch.zeros(len(LABELS)))
        # Inverse document frequency, and zero for a run that was not seen twice.
        self.rarity = nn.Buffer(torch.zeros(BUCKETS))

    def forward(self, features: Tensor) -> Tensor:
        return torch.sparse.mm(features, self.weight) + self.bias

    def features(self, texts: Sequence[str]) -> Tensor:
        """A sparse row of unit length for each text."""
        rows, columns = letter_runs(texts)
        values = self.rarity[columns]
        lengths = torch.zeros(len(texts)).index_add(0, rows, values**2).sqrt().clamp(min=1)
        places = torch.stack([rows, columns])
        return torch.sparse_coo_tensor(
            places, values / lengths[rows], (len(texts), BUCKETS), is_coalesced=True, check_invariants=False
        )


def letter_runs(texts: Sequence[str]) -> tuple[Tensor, Tensor]:
    """For each distinct run in each text: the text's position, and the run's bucket."""
    rows, columns = [], []
    for row, text in enumerate(texts):
        letters = unicodedata.normalize("NFD", f" {text.lower()} ")
        runs = (
            letters[start : start + size] for size in LETTER_RUNS for start in range(len(letters) - size + 1)
        )
        buckets = sorted({zlib.crc32(run.encode(errors="ignore")) % BUCKETS for run in runs})
        rows += [row] * len(buckets)
        columns += buckets
    return torch.tensor(rows), torch.tensor(columns)


class Screener(nn.Module):
    """Holds only what is trained. The encoder is passed in."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        layers, width = _linear_layers(encoder), encoder.config.hidden_size
        self.changes = nn.ModuleList(_low_rank_change(layer) for layer in layers)
        self.passage_head = nn.Linear(2 * width, len(LABELS))
        self.name_head = nn.Linear(width, 1)
        self.spelling = Spelling()
        self._encoder_digest = hashlib.sha256(layers[0].weight.detach().float().numpy().tobytes()).hexdigest()

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Logits: of each label for each passage, and of each token being in a private person's name."""
        is_padding = mask == 0
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        # The maximum keeps one alarming clause from being averaged away by the task around it.
        peak = states.masked_fill(is_padding[..., None], -torch.inf).amax(1)
        names = self.name_head(states).squeeze(-1).masked_fill(is_padding, -torch.inf)
        return self.passage_head(torch.cat([mean, peak], -1)), names

    def chances(self, texts: Sequence[str], states: Tensor, mask: Tensor) -> Tensor:
        """For each text: of distress, of harm, and of its likeliest token being in a private name."""
        meaning, names = self(states, mask)
        logits = (meaning + self.spelling(self.spelling.features(texts))) / 2
        return torch.cat([logits.softmax(-1)[:, 1:], names.amax(-1, keepdim=True).sigmoid()], -1)

    def attach_to(self, encoder: Any) -> None:
        """For training: the changes are computed beside the encoder's frozen layers."""
        for layer, change in zip(_linear_layers(encoder), self.changes, strict=True):
            layer.register_forward_hook(lambda _layer, given, output, change=change: output + change(*given))

    @torch.no_grad()
    def merge_into(self, encoder: Any) -> None:
        """For use: added to the encoder's own weights, the changes cost no time."""
        for layer, (down, up) in zip(_linear_layers(encoder), self.changes, strict=True):
            layer.weight += up.weight @ down.weight

    def save(self, file: Path) -> None:
        weights = {name: value.half() for name, value in self.state_dict().items()}
        file.write_bytes(save(weights, metadata={"encoder": self._encoder_digest}))

    def load(self, file: Path) -> None:
        with safe_open(file, "pt") as saved:
            # The weights would load on another encoder of the same shape, but could pass any text as clear.
            if saved.metadata()["encoder"] != self._encoder_digest:
                raise ValueError("The screening weights were trained for another model.")
            self.load_state_dict({name: saved.get_tensor(name) for name in saved.keys()})  # noqa: SIM118


def _linear_layers(encoder: Any) -> list[nn.Linear]:
    return [module for module in encoder.encoder.modules() if isinstance(module, nn.Linear)]


def _low_rank_change(layer: nn.Linear) -> nn.Sequential:
    down, up = nn.Linear(layer.in_features, RANK, bias=False), nn.Linear(RANK, layer.out_features, bias=False)
    nn.init.zeros_(up.weight)
    return nn.Sequential(down, up)
