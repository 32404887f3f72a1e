"""Keeps a benchmark's servers away from the data and services that the caller has configured."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE_SETTINGS = (
    *("OPENAI_", "ANTHROPIC_", "MODEL_", "EMBEDDING", "LANGFUSE_", "NEO4J_", "TUTORGATE_"),
    *("PUBLIC_URL", "DATABASE_", "REDIS_", "SUPPORT_MODEL", "RELEVANCE_MODEL"),
    *("SCREENING_MODEL", "SAFETY_MODEL", "MODERATION_", "EMAIL_"),
)


def isolate(home: Path, *, model_url: str) -> None:
    """Point this process and its children at throwaway data and a loopback model, and at nothing else."""
    for name in [name for name in os.environ if name.startswith(OUTSIDE_SETTINGS)]:
        del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="tutorproject.settings",
        TUTORGATE_HOME=str(home),
        TUTORGATE_IGNORE_ENV_FILES="1",
        GENERATOR="openai",
        OPENAI_MODEL="loopback-2026-01",
        OPENAI_BASE_URL=f"{model_url}/v1",
        OPENAI_API_KEY="loopback",
        READING_MODELS="off",
        # Without a stand-in for the screening models, every answer would be held.
        PYTHONPATH=os.pathsep.join([str(ROOT / "tests" / "stand_in"), str(ROOT)]),
        NO_PROXY="127.0.0.1",
    )
