"""A sentence-transformers model in a process of its own, which keeps PyTorch out of the web process."""

import atexit
import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from core.affinity import allow_all_cores


class EmbeddingFailed(Exception):
    pass


class Embedder:
    """Starts its process when first asked, and again after a failure."""

    # -P keeps this folder's own `selectors` from hiding the standard library's.
    command = [sys.executable, "-P", __file__]

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._turn = threading.Lock()
        atexit.register(self.close)

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        with self._turn:
            pipe = subprocess.PIPE
            # Its errors would land in the server's log as they are, and may quote a pupil's question.
            process = self._process = self._process or subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
            )
            allow_all_cores(process.pid)
            assert process.stdin
            assert process.stdout
            try:
                process.stdin.write(json.dumps([model, texts]) + "\n")
                process.stdin.flush()
                return json.loads(process.stdout.readline())
            except (BrokenPipeError, json.JSONDecodeError):
                self.close()
                raise EmbeddingFailed(
                    f"The embedding model {model} did not run. Is tutorgate[embeddings] installed?"
                ) from None

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process as process:
                process.kill()
            self._process = None


embedder = Embedder()


def _serve() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    from sentence_transformers import SentenceTransformer

    load = cache(SentenceTransformer)
    for line in sys.stdin:
        model, texts = json.loads(line)
        answers.write(json.dumps(load(model).encode(texts, show_progress_bar=False).tolist()) + "\n")
        answers.flush()


if __name__ == "__main__":
    _serve()
