"""No model: a labelled placeholder, so that lessons can be tried without a key."""

import json

from django.utils.translation import gettext as _

from agents.calls.providers.base import Reply, Request
from agents.models import Outcome


def complete(request: Request) -> Reply:
    text = _("[Placeholder] No model is connected, so this is not a real answer.")
    if request.schema:
        text = json.dumps(dict.fromkeys(request.schema["properties"], text), ensure_ascii=False)
    return Reply(Outcome.OK, text=text)
