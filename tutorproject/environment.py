"""Where configuration and data come from, settled before Django reads its settings."""

import os
import secrets
from pathlib import Path

import environ

PACKAGE_DIR = Path(__file__).resolve().parent
IN_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").is_file()
# A wheel carries templates, static files and translations inside the package.
ASSET_DIR = PACKAGE_DIR.parent if IN_CHECKOUT else PACKAGE_DIR
KEY_LOCK = "secret-key.lock"


def load_environment(*, demo: bool = False) -> Path:
    """Read `.env` files and return the data folder. Variables that are already set win."""
    _read_env_file((ASSET_DIR if IN_CHECKOUT else Path.cwd()) / ".env")
    default = "~/.tutorgate-demo" if demo else "~/.tutorgate"
    home = Path(os.environ.get("TUTORGATE_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ["TUTORGATE_HOME"] = str(home)
    _read_env_file(home / ".env")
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


def _read_env_file(path: Path) -> None:
    if path.is_file() and not os.environ.get("TUTORGATE_IGNORE_ENV_FILES"):
        environ.Env.read_env(path, encoding="utf-8-sig", parse_comments=False)
