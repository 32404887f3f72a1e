"""Testing the server's model with one real call."""

from contextlib import suppress

from django.utils.translation import gettext as _

from agents.calls.endpoints import endpoint_for
from agents.calls.ledger import CallFailed, ModelNotReady, call_model
from agents.calls.profiles import default_profile
from agents.calls.troubles import calls_to
from agents.models import ModelCall, Purpose


def try_connection() -> None:
    """The result, good or bad, is the ledger's row: see `last_connection_test`."""
    if default_profile().is_placeholder:
        raise ModelNotReady(_("No model is connected, so there is nothing to test."))
    with suppress(CallFailed):
        call_model(Purpose.CONNECTION_TEST, "안녕하세요.", classroom=None)


def last_connection_test() -> ModelCall | None:
    """The latest connection test of the model that is configured now."""
    profile = default_profile()
    calls = calls_to(endpoint_for(profile.provider), profile.model_id)
    return calls.filter(classroom=None, purpose=Purpose.CONNECTION_TEST).order_by("pk").last()
