from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks


def check_settings(**_: Any) -> list[checks.Error]:
    if settings.EMBEDDINGS not in ("", "local", "provider"):
        return [checks.Error("EMBEDDINGS must be local or provider, or be left empty.")]
    if settings.EMBEDDINGS == "provider" and not settings.EMBEDDING_MODEL:
        return [checks.Error("EMBEDDINGS=provider needs a model's name in EMBEDDING_MODEL.")]
    return []


class VectorsConfig(AppConfig):
    name = "knowledge.library.vectors"

    def ready(self) -> None:
        checks.register(check_settings)
