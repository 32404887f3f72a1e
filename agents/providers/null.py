"""No model: a labelled placeholder, so that the gate can be tried without a key."""

from django.utils.translation import gettext as _

from agents.models import Outcome
from agents.providers.base import Reply, Request


def complete(request: Request) -> Reply:
    return Reply(Outcome.OK, text=_("[Placeholder] No model is connected, so this is not a real answer."))
