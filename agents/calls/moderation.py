"""Screens what a chat model wrote: on this computer, and by the provider's moderation if it has one."""

import logging
from dataclasses import replace

from django.conf import settings

from agents.calls.endpoints import endpoint_for
from agents.calls.services import Endpoint
from agents.models import Provider
from classroom.labelling import Context, Screening
from classroom.models import Classroom
from classroom.safety.screening import screen_reply

logger = logging.getLogger(__name__)

# History and safety lessons mention these. The categories for gore, threats and instructions still count.
SCHOOL_SUBJECTS = {"violence", "self-harm"}


def moderation_model(endpoint: Endpoint) -> str | None:
    """The moderation model to use, if any. A text is sent only to the provider that wrote it."""
    if endpoint.service.provider != Provider.OPENAI or settings.MODERATION_MODEL.lower() == "off":
        return None
    if not endpoint.is_complete:  # It was disconnected meanwhile.
        return None
    return settings.MODERATION_MODEL or endpoint.service.moderation_model or None


def screen_model_words(
    text: str, provider: str, classroom: Classroom | None = None, context: Context | None = None
) -> Screening:
    """Name the classroom, since a study's model may be at another service than the server's."""
    endpoint = endpoint_for(provider, classroom.study_id if classroom else None)
    screening, model = screen_reply(text, context), moderation_model(endpoint)
    if model is None or screening.harmful:
        return screening
    from agents.calls.providers.openai import moderate  # The SDK is slow to import.

    categories = moderate(endpoint, model, text)
    if categories is None:
        logger.warning("The provider's moderation failed, so only the local models screened an answer")
        return screening
    return replace(screening, harmful=bool(categories - SCHOOL_SUBJECTS))
