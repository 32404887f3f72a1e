"""Asking for an exchange with Langfuse. The exchange itself is a job, so no caller waits for it."""

from django.conf import settings

from agents.models import Delivery


def is_configured() -> bool:
    return all(settings.LANGFUSE.values())


def post() -> Delivery:
    """The delivery state for a row that is being written in this transaction."""
    return Delivery.WAITING if is_configured() else Delivery.LOCAL
