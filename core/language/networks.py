"""The networks themselves. Only the reading process imports this, since it loads PyTorch."""

import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from core.language.catalogue import Role

MOST_TOKENS = 512


class Network:
    """Call it with a batch of texts or of pairs, from any thread. Each call uses one core."""

    architecture: Any = AutoModelForSequenceClassification

    def __init__(self, folder: Path) -> None:
        local = {"local_files_only": True, "trust_remote_code": False}
        self._tokenizer = AutoTokenizer.from_pretrained(folder, **local)
        self._tokenizing = threading.Lock()  # A tokenizer changes its own settings on each call.
        self._model = self.architecture.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, **local
        ).eval()
        self._most_tokens = min(MOST_TOKENS, self._tokenizer.model_max_length)

    def __call__(self, batch: list) -> np.ndarray:
        torch.set_num_threads(1)
        with self._tokenizing:
            tokens = self._tokenizer(
                batch, padding=True, truncation=True, max_length=self._most_tokens, return_tensors="pt"
            )
        with torch.inference_mode():
            return self._result(self._model(**tokens), tokens["attention_mask"]).numpy()

    def _result(self, output: Any, mask: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError


class Support(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        self._entailment = labels["entailment"]

    def _result(self, output: Any, mask: torch.Tensor) -> torch.Tensor:
        return output.logits.softmax(-1)[:, self._entailment]


class Relevance(Network):
    def _result(self, output: Any, mask: torch.Tensor) -> torch.Tensor:
        return output.logits[:, -1]


class Embedding(Network):
    architecture = AutoModel

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        file = folder / "1_Pooling" / "config.json"
        pooling = json.loads(file.read_bytes()) if file.is_file() else {}
        self._first_token = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"

    def _result(self, output: Any, mask: torch.Tensor) -> torch.Tensor:
        states = output.last_hidden_state
        pooled = states[:, 0] if self._first_token else (states * mask[..., None]).sum(1)
        return torch.nn.functional.normalize(pooled, dim=-1)


def load(role: Role, folder: Path) -> Network:
    return {Role.SUPPORT: Support, Role.RELEVANCE: Relevance, Role.EMBEDDING: Embedding}[role](folder)
