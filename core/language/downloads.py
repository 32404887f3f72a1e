"""Fetching a model from the hub into a plain folder, which can be copied anywhere.

The hub's client finds the files, but its own download starts again from nothing after an interruption.
On a school's wifi half a gigabyte might then never arrive, so the transfer is done here.
"""

import hashlib
import os
import re
import shutil
import ssl
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # The client reads this as it is imported.

import httpx2
from filelock import FileLock
from huggingface_hub import (
    HfApi,
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_url,
    set_client_factory,
)
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers

from core.certificates import trusted_certificates
from core.language import notes
from core.language.catalogue import Model, ReadingModels, Role, hub_address
from core.language.notes import Note, Trouble

# Called with the bytes done and the bytes in all.
Progress = Callable[[int, int], None]

WEIGHTS = ["model.safetensors", "model-*.safetensors"]
DESCRIPTIONS = [
    *("config.json", "model.safetensors.index.json", "LICENSE"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("modules.json", "sentence_bert_config.json", "1_Pooling/config.json"),
]
# Needed only where there is no tokenizer.json.
VOCABULARIES = [
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "sentencepiece.bpe.model",
    "spiece.model",
    "spm.model",
]
TIMEOUT_SECONDS = max(30, constants.HF_HUB_DOWNLOAD_TIMEOUT)


class FetchFailed(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble)
        self.trouble = trouble


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    # The hub gives a SHA-256 for large files only.
    sha256: str | None


def fetch(models: ReadingModels, role: Role, progress: Progress = lambda done, total: None) -> None:
    """Download the role's model into its place, leaving notes on the way for the admin and the doctor."""
    latest: Note | None = None

    def report(done: int, total: int) -> None:
        nonlocal latest
        if latest is None or latest.age > 1:
            latest = Note(done=done, total=total)
            notes.write(models, role, latest)
        progress(done, total)

    try:
        download(models[role], report)
    except FetchFailed as failure:
        notes.write(models, role, Note(failure.trouble))
        raise
    notes.clear(models, role)


def download(model: Model, progress: Progress) -> None:
    """Do nothing if the model is there. If another process is fetching it, wait for that one."""
    if model.is_present:
        return
    if not (model.repository and model.folder):
        raise FetchFailed(Trouble.NO_FOLDER)
    try:
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model.folder}.lock"):
            if not model.is_present:
                _download(model, model.folder, progress)
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        is_final = error.response.is_client_error and error.response.status_code not in {408, 429}
        raise FetchFailed(Trouble.REFUSED if is_final else Trouble.OFFLINE) from error
    # A wifi's sign-in page, given in place of the hub's JSON, is a ValueError.
    except (httpx2.HTTPError, OfflineModeIsEnabled, ValueError) as error:
        raise FetchFailed(Trouble.OFFLINE) from error
    except OSError as error:
        raise FetchFailed(Trouble.DISK) from error


def needed(names: Sequence[str]) -> list[str]:
    """Of a repository's files, those that loading reads. No pickle and no code is among them."""
    weights = [name for name in names if "/" not in name and any(fnmatchcase(name, each) for each in WEIGHTS)]
    if not weights or "config.json" not in names:
        raise FetchFailed(Trouble.NO_SAFETENSORS)
    others = DESCRIPTIONS if "tokenizer.json" in names else DESCRIPTIONS + VOCABULARIES
    return [name for name in others if name in names] + weights


def _download(model: Model, folder: Path, progress: Progress) -> None:
    _make_the_hub_trust(trusted_certificates())
    commit, files = _look_up(model)
    # Named after the commit, so that a branch that has moved on is not joined to its older bytes.
    draft = folder.with_name(f"{folder.name}.{commit[:8]}.partial")
    done, total = 0, sum(file.size for file in files)
    for file in files:
        for size in _transfer_through_breaks(file, draft / file.name):
            progress(done + size, total)
        _verify(file, draft / file.name)
        done += file.size
    shutil.rmtree(folder, ignore_errors=True)  # What is left of a copy that was cut short.
    draft.rename(folder)


@lru_cache(maxsize=1)
def _make_the_hub_trust(certificates: ssl.SSLContext) -> None:
    """The hub's own client reads SSL_CERT_FILE itself, and cannot even be made unless that is PEM."""
    hooks = {"request": [_refuse_when_offline]}
    set_client_factory(
        partial(httpx2.Client, verify=certificates, event_hooks=hooks, follow_redirects=True, timeout=None)
    )


def _refuse_when_offline(_request: httpx2.Request) -> None:
    if constants.is_offline_mode():
        raise OfflineModeIsEnabled("HF_HUB_OFFLINE is set.")


def _look_up(model: Model) -> tuple[str, list[RemoteFile]]:
    hub = HfApi(hub_address(), token=_token())
    listing = hub.model_info(model.repository, revision=model.revision, timeout=TIMEOUT_SECONDS)
    commit = listing.sha or model.revision
    files = []
    for name in needed([file.rfilename for file in listing.siblings or []]):
        url = hf_hub_url(model.repository, name, revision=commit, endpoint=hub.endpoint)
        about = get_hf_file_metadata(url, token=_token(), timeout=TIMEOUT_SECONDS, endpoint=hub.endpoint)
        if about.size is None:
            raise FetchFailed(Trouble.DAMAGED)
        sha256 = about.etag if re.fullmatch("[0-9a-f]{64}", about.etag or "") else None
        files.append(RemoteFile(name, url, about.size, sha256))
    return commit, files


def _transfer_through_breaks(file: RemoteFile, path: Path) -> Iterator[int]:
    """Connect again for as long as each connection gets further than the last."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    while True:
        before = path.stat().st_size
        try:
            yield from _transfer(file, path)
            return
        except httpx2.TransportError:
            if path.stat().st_size <= before:
                raise


def _transfer(file: RemoteFile, path: Path) -> Iterator[int]:
    """Append what the file still lacks, yielding its size as it grows."""
    with path.open("ab") as target:
        size = target.tell()
        yield size
        if size >= file.size:
            return
        headers = build_hf_headers(token=_token()) | {"Accept-Encoding": "identity"}
        if size:
            headers["Range"] = f"bytes={size}-"
        with get_session().stream(
            "GET", file.url, headers=headers, timeout=TIMEOUT_SECONDS, follow_redirects=True
        ) as response:
            response.raise_for_status()
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:  # A proxy may ignore the range.
                size = target.truncate(0)
            for chunk in response.iter_bytes():
                size += target.write(chunk)
                yield size
        target.flush()
        os.fsync(target.fileno())


def _verify(file: RemoteFile, path: Path) -> None:
    with path.open("rb") as content:
        sha256 = file.sha256 and hashlib.file_digest(content, "sha256").hexdigest()
    if (path.stat().st_size, sha256) != (file.size, file.sha256):
        path.unlink()
        raise FetchFailed(Trouble.DAMAGED)


def _token() -> str | bool:
    """Only a token that was set for this server is sent, never one that its user saved for other work."""
    return os.environ.get("HF_TOKEN") or False
