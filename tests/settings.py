"""The product's settings, cut off from the developer's own data, keys and `.env` files."""

import atexit
import os
import shutil
import tempfile

from core.language.catalogue import default_socket_folder

for name in list(os.environ):
    if name.startswith(
        ("OPENAI_", "ANTHROPIC_", "MODEL_", "MODERATION_", "EMAIL_", "LANGFUSE_", "NEO4J_")
    ) or name in {
        "GENERATOR",
        "PUBLIC_URL",
        "DATABASE_URL",
        "REDIS_URL",
        "EMBEDDINGS",
        "EMBEDDING_MODEL",
        "RELEVANCE_MODEL",
        "SAFETY_MODEL",
        "SCREENING_MODEL",
        "SUPPORT_MODEL",
    }:
        del os.environ[name]
os.environ["TUTORGATE_IGNORE_ENV_FILES"] = "1"
os.environ["READING_MODELS"] = "off"  # Servers and commands inherit this. See the `reading_models` fixture.
os.environ["TUTORGATE_HOME"] = tempfile.mkdtemp(prefix="tutorgate-test-")
atexit.register(shutil.rmtree, os.environ["TUTORGATE_HOME"], ignore_errors=True)
if "PYTEST_XDIST_WORKER" not in os.environ:  # Workers inherit the folder, and share a reading process in it.
    os.environ["READING_SOCKET_FOLDER"] = tempfile.mkdtemp(prefix="tg-", dir=default_socket_folder())
    atexit.register(shutil.rmtree, os.environ["READING_SOCKET_FOLDER"], ignore_errors=True)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from tutorproject.cli import collect_garbage_less_often  # noqa: E402
from tutorproject.settings import *  # noqa: E402, F403
from tutorproject.settings import DATABASES  # noqa: E402

collect_garbage_less_often()

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
WHITENOISE_AUTOREFRESH = True
