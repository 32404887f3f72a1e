"""Screens what a chat model wrote: on this computer, and by the provider's moderation if it has one."""

import logging
from dataclasses import replace

from django.conf import settings

from agents.calls.providers.base import DEFAULT_URLS
from agents.models import Provider
from classroom.labelling import Screening
from classroom.safety.screening import screen_reply

logger = logging.getLogger(__name__)

OPENAI_MODERATION_MODEL = "omni-moderation-latest"
# History and safety lessons mention these. The categories for gore, threats and instructions still count.
SCHOOL_SUBJECTS = {"violence", "self-harm"}


def moderation_model(provider: str) -> str | None:
    """The moderation model to use, if any. A text is sent only to the provider that wrote it."""
    if provider != Provider.OPENAI or settings.MODERATION_MODEL.lower() == "off":
        return None
    is_openai_itself = settings.PROVIDERS["openai"]["base_url"].rstrip("/") in {"", DEFAULT_URLS["openai"]}
    return settings.MODERATION_MODEL or (OPENAI_MODERATION_MODEL if is_openai_itself else None)


def screen_model_words(text: str, provider: str) -> Screening:
    screening, model = screen_reply(text), moderation_model(provider)
    if model is None or screening.harmful:
        return screening
    from agents.calls.providers.openai import moderate  # The SDK is slow to import.

    categories = moderate(model, text)
    if categories is None:
        logger.warning("The provider's moderation failed, so only the local models screened an answer")
        return screening
    return replace(screening, harmful=bool(categories - SCHOOL_SUBJECTS))
