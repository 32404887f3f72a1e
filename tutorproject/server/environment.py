"""Where configuration and data come from, settled before Django reads its settings."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

import environ

PACKAGE_DIR = Path(__file__).resolve().parents[1]
IN_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").is_file()
# A wheel carries templates, static files and translations inside the package.
ASSET_DIR = PACKAGE_DIR.parent if IN_CHECKOUT else PACKAGE_DIR
KEY_LOCK = "secret-key.lock"
FOLDER_VARIABLES = ["READING_MODELS_FOLDER", "READING_SOCKET_FOLDER"]
MODEL_VARIABLES = ["SCREENING_MODEL", "SAFETY_MODEL", "RELEVANCE_MODEL", "EMBEDDING_MODEL", "SUPPORT_MODEL"]


def load_environment(*, demo: bool = False) -> Path:
    """Read `.env` files and return the data folder. Variables that are already set win."""
    _read_env_file((ASSET_DIR if IN_CHECKOUT else Path.cwd()) / ".env")
    default = "~/.tutorgate-demo" if demo else "~/.tutorgate"
    home = Path(os.environ.get("TUTORGATE_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ["TUTORGATE_HOME"] = str(home)
    _read_env_file(home / ".env")
    _make_paths_absolute()
    return home


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Servers that start together must all end up with the same key, and none with half of it.
        from filelock import FileLock

        with FileLock(home / KEY_LOCK):
            if not path.exists():
                draft = home / "secret-key.draft"
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def _make_paths_absolute() -> None:
    """Child processes inherit these variables, but start in another folder."""
    if (url := os.environ.get("DATABASE_URL", "").strip()).startswith("sqlite:///"):
        name = environ.Env.db_url_config(url)["NAME"]
        if not name.startswith((":memory:", "file:")):
            os.environ["DATABASE_URL"] = f"sqlite:///{quote(Path(name).absolute().as_posix(), safe='/:')}"
    for variable in FOLDER_VARIABLES + MODEL_VARIABLES:
        if value := os.environ.get(variable, "").strip():
            path = Path(value).expanduser().resolve()
            # A model's name on the hub looks like a path too.
            if variable in FOLDER_VARIABLES or os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` may raise.)
                os.environ[variable] = str(path)


def _read_env_file(path: Path) -> None:
    if path.is_file() and not os.environ.get("TUTORGATE_IGNORE_ENV_FILES"):
        environ.Env.read_env(path, encoding="utf-8-sig", parse_comments=False)
