"""The networks themselves. Only the reading process imports this, since it loads PyTorch.

They compute in bfloat16 where the processor has it, which is twice as fast as float32 and gives the same
judgements. Eight-bit weights were faster still, but changed which passage came first.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from core.language.catalogue import Role
from core.language.screener import SHIPPED_WEIGHTS, Screener

MOST_TOKENS = 512
LOCAL_ONLY = {"local_files_only": True, "trust_remote_code": False}
EXPLICIT = re.compile("obscene|sexual|nsfw", re.IGNORECASE)

_piece_tables: dict[bytes, Any] = {}


class Network:
    """Call it with a batch of texts or of pairs, from any thread. Each call uses one core."""

    architecture: Any = AutoModelForSequenceClassification

    def __init__(self, folder: Path) -> None:
        self._model = self._opened(folder)
        self._adapt()
        _convert(self._model, fastest_float(), vocabulary=self._opened(folder).get_input_embeddings())
        config = self._model.config
        self._tokenizer = _tokenizer(folder)
        self._tokenizer.enable_padding(pad_id=config.pad_token_id or 0)
        # RoBERTa's first two positions are reserved.
        self._most_tokens = min(MOST_TOKENS, getattr(config, "max_position_embeddings", MOST_TOKENS + 2) - 2)
        self._tokenizer.enable_truncation(self._most_tokens)
        self._has_segments = getattr(config, "type_vocab_size", 0) > 1

    def __call__(self, batch: list) -> np.ndarray:
        torch.set_num_threads(1)
        encoded = self._tokenizer.encode_batch(batch)
        mask = torch.tensor([each.attention_mask for each in encoded])
        inputs = {"input_ids": torch.tensor([each.ids for each in encoded]), "attention_mask": mask}
        if self._has_segments:
            inputs["token_type_ids"] = torch.tensor([each.type_ids for each in encoded])
        with torch.inference_mode():
            return self._result(batch, self._model(**inputs), mask).numpy()

    def _opened(self, folder: Path) -> Any:
        """Open the model with its weights memory-mapped, which is nearly instant."""
        return self.architecture.from_pretrained(
            folder, use_safetensors=True, dtype="auto", **LOCAL_ONLY
        ).eval()

    def _adapt(self) -> None:
        """Change the weights, before they are converted."""

    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError


class Support(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        self._entailment = labels["entailment"]
        self._contradiction = [index for label, index in labels.items() if label == "contradiction"]

    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        """A truncated pair may have lost its "not", so its entailment score is set to zero."""
        is_whole = mask.sum(-1) < self._most_tokens
        chances = output.logits.float().softmax(-1)
        return torch.stack(
            [chances[:, self._entailment] * is_whole, chances[:, self._contradiction].sum(-1)], -1
        )


class Relevance(Network):
    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        return output.logits[:, -1].float()


class Embedding(Network):
    architecture = AutoModel

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        file = folder / "1_Pooling" / "config.json"
        pooling = json.loads(file.read_bytes()) if file.is_file() else {}
        self._first_token = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"

    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        states = output.last_hidden_state.float()
        pooled = states[:, 0] if self._first_token else (states * mask[..., None]).sum(1)
        return torch.nn.functional.normalize(pooled, dim=-1)


class Screening(Network):
    architecture = AutoModel

    def _adapt(self) -> None:
        self._screener = Screener(self._model)
        self._screener.load(SHIPPED_WEIGHTS)
        self._screener.merge_into(self._model)

    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        return self._screener.chances(batch, output.last_hidden_state.float(), mask)


class Safety(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        labels = self._model.config.id2label
        self._explicit = [index for index, label in labels.items() if EXPLICIT.match(label)]
        if not self._explicit:
            raise ValueError("The safety model has no label for obscene or sexual text.")

    def _result(self, batch: list, output: Any, mask: torch.Tensor) -> torch.Tensor:
        return output.logits[:, self._explicit].float().sigmoid().amax(-1)


NETWORKS: dict[Role, type[Network]] = {
    Role.SCREENING: Screening,
    Role.SAFETY: Safety,
    Role.RELEVANCE: Relevance,
    Role.EMBEDDING: Embedding,
    Role.SUPPORT: Support,
}


def load(role: Role, folder: Path) -> Network:
    return NETWORKS[role](folder)


def fastest_float() -> torch.dtype:
    processor = torch.cpu.get_capabilities()
    return torch.bfloat16 if processor.get("avx512_bf16") or processor.get("amx_bf16") else torch.float32


def _convert(model: Any, dtype: torch.dtype, *, vocabulary: torch.nn.Module) -> None:
    """The vocabulary is most of the file. It stays as it is, so only the rows in use are ever read.

    It comes from a second mapping, which lets the first go, with all the pages that converting has read.
    """
    model.set_input_embeddings(None)
    model.to(dtype)
    model.set_input_embeddings(vocabulary)
    vocabulary.register_forward_hook(lambda _module, _ids, rows: rows.to(dtype))


def _tokenizer(folder: Path) -> Tokenizer:
    """A multilingual vocabulary takes 250 MB, so build it once and share it between models."""
    if (file := folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(file))
    else:
        tokenizer = AutoTokenizer.from_pretrained(folder, **LOCAL_ONLY).backend_tokenizer
    pieces = hashlib.sha256(tokenizer.model.__getstate__()).digest()
    tokenizer.model = _piece_tables.setdefault(pieces, tokenizer.model)
    return tokenizer
