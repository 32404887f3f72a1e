"""Testing the server's model with one real call, and saying what to do when that fails."""

import re
from contextlib import suppress

from django.utils.translation import gettext as _

from agents.calls.ledger import CallFailed, ModelNotReady, call_model
from agents.calls.profiles import default_profile
from agents.models import ModelCall, Outcome, Purpose


def try_connection() -> None:
    """The result, good or bad, is the ledger's row: see `last_connection_test`."""
    if default_profile().is_placeholder:
        raise ModelNotReady(_("No model is connected, so there is nothing to test."))
    with suppress(CallFailed):
        call_model(Purpose.CONNECTION_TEST, "안녕하세요.", classroom=None)


def last_connection_test() -> ModelCall | None:
    """The latest connection test of the model that is configured now."""
    profile = default_profile()
    tests = ModelCall.objects.filter(
        classroom=None,
        purpose=Purpose.CONNECTION_TEST,
        provider=profile.provider,
        requested_model=profile.model_id,
    )
    return tests.order_by("pk").last()


def remedy_for(call: ModelCall) -> str:
    # Both SDKs give the HTTP status early in their message, each in its own words.
    status = found[0] if (found := re.search(r"\b4\d\d\b", call.error)) else None
    match call.outcome:
        case Outcome.REJECTED if status in {"401", "403"}:
            text = _("The key was not accepted. Check %(prefix)s_API_KEY.")
        case Outcome.REJECTED if status == "404":
            text = _("The model was not found. Check %(prefix)s_MODEL, and %(prefix)s_BASE_URL if it is set.")
        case Outcome.REJECTED:
            text = _("Check %(prefix)s_MODEL and %(prefix)s_API_KEY, and try without MODEL_TEMPERATURE.")
        case Outcome.RATE_LIMITED:
            text = _("Check the account's credit and limits with the provider, or try again in a minute.")
        case Outcome.TIMED_OUT:
            text = _("Check the network. For a slow local model, raise MODEL_TIMEOUT_SECONDS.")
        case Outcome.UNAVAILABLE | Outcome.MALFORMED:
            text = _("Check that this computer can reach the provider, and %(prefix)s_BASE_URL if it is set.")
        case Outcome.TRUNCATED | Outcome.EMPTY:
            text = _("The model gave no whole answer. Raise MODEL_MAX_TOKENS.")
        case _:
            text = _("Test again. If it keeps failing, choose another model in %(prefix)s_MODEL.")
    return text % {"prefix": call.provider.upper()}
