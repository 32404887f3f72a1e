"""Which model plays each role, and where its files are."""

import hmac
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from platformdirs import user_cache_path


class Role(StrEnum):
    """In the order of their download: a lesson needs the first two."""

    SCREENING = "screening"
    SAFETY = "safety"
    RELEVANCE = "relevance"
    EMBEDDING = "embedding"
    SUPPORT = "support"


SCREENING_ROLES = (Role.SCREENING, Role.SAFETY)
DEFAULTS = {
    Role.SCREENING: "ibm-granite/granite-embedding-278m-multilingual"
    "@a9cb5338491faf32b73dd17b714a31821c021bbf",
    Role.SAFETY: "unitary/toxic-bert@4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
    Role.RELEVANCE: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1@1427fd652930e4ba29e8149678df786c240d8825",
    Role.EMBEDDING: "ibm-granite/granite-embedding-107m-multilingual"
    "@d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    Role.SUPPORT: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    "@b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}
HUB_NAME = re.compile(r"(?P<repository>(\w[\w.-]*/)?\w[\w.-]*)(@(?P<revision>\w[\w./-]*))?", re.ASCII)


def hub_address() -> str:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def models_folder() -> Path:
    named = _variable("READING_MODELS_FOLDER")
    return Path(named or user_cache_path("tutorgate", appauthor=False) / "models").expanduser().resolve()


def default_socket_folder() -> Path:
    """The temporary folder, unless it is too deep: a socket's whole path has about 100 bytes."""
    folder = tempfile.gettempdir()
    return Path(folder if sys.platform == "win32" or len(os.fsencode(folder)) <= 55 else "/tmp")


@dataclass(frozen=True)
class Model:
    # REPOSITORY@REVISION, or the path of a folder. Stored vectors carry it.
    name: str
    # None when the model is switched off.
    folder: Path | None = None
    # Empty for a folder that the school supplies, which is never downloaded.
    repository: str = ""
    revision: str = ""

    @classmethod
    def named(cls, setting: str, role: Role, cache: Path) -> "Model":
        """From NAME, NAME@REVISION or a folder. An empty setting gives the role's default."""
        setting = setting or DEFAULTS[role]
        on_the_hub = HUB_NAME.fullmatch(setting)
        if not on_the_hub or os.path.isdir(setting):  # noqa: PTH112 (`Path.is_dir` may raise.)
            folder = Path(setting).expanduser().resolve()
            return cls(str(folder), folder)
        repository, revision = on_the_hub["repository"], on_the_hub["revision"] or "main"
        if role == Role.EMBEDDING and "/" not in repository:  # As sentence-transformers reads a bare name.
            repository = f"sentence-transformers/{repository}"
        name = f"{repository}@{revision}"
        return cls(name, cache / name.replace("/", "--"), repository, revision)

    @property
    def is_on(self) -> bool:
        return self.folder is not None

    @property
    def is_present(self) -> bool:
        """A download gets its folder's name only once it is complete."""
        try:
            return self.folder is not None and (self.folder / "config.json").is_file()
        except OSError:
            return False


@dataclass(frozen=True)
class ReadingModels:
    """One school's models. Processes with the same models and secret share one reading process."""

    models: Mapping[Role, Model]
    secret: str = field(repr=False)
    socket_folder: Path = field(default_factory=default_socket_folder)
    # Longer than a break. The process then exits, which is the only sure way to give its memory back.
    idle_seconds: float = 20 * 60

    @classmethod
    def from_environment(cls, secret: str) -> "ReadingModels":
        switch = _variable("READING_MODELS").lower() or "on"
        if switch not in {"on", "off"}:
            raise ValueError(f"READING_MODELS must be on or off, not {switch!r}.")
        models = {role: Model.named(_variable(f"{role.name}_MODEL"), role, models_folder()) for role in Role}
        if switch == "off":
            models = {role: Model(model.name) for role, model in models.items()}
        if _variable("EMBEDDINGS") == "provider":
            models[Role.EMBEDDING] = Model(_variable("EMBEDDING_MODEL"))
        socket_folder = Path(_variable("READING_SOCKET_FOLDER") or default_socket_folder())
        return cls(models, secret, socket_folder.expanduser().resolve())

    def __getitem__(self, role: Role) -> Model:
        return self.models[role]

    def missing(self, roles: Iterable[Role] = Role) -> list[Role]:
        return [role for role in roles if self[role].is_on and not self[role].is_present]

    @property
    def authkey(self) -> bytes:
        return self._derived("authkey")

    @property
    def meeting_place(self) -> Path:
        """The private folder that holds the process's socket, its lock and notes on how things stand."""
        folders = "\n".join(str(self[role].folder) for role in Role)
        return self.socket_folder / f"tutorgate-{self._derived(folders).hex()[:16]}"

    def _derived(self, purpose: str) -> bytes:
        return hmac.digest(self.secret.encode(), f"reading models: {purpose}".encode(), "sha256")
