"""The language model, checked by asking for the provider's list of models, which costs nothing."""

from datetime import timedelta
from http import HTTPStatus

import httpx
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.connection import remedy_for
from agents.models import ModelCall, ModelProfile, Outcome, Provider
from agents.profiles import set_up_problem
from agents.providers.base import DEFAULT_URLS, reply_for_status
from tutorproject.doctor.findings import TIMEOUT_SECONDS, Finding, Status

RECENT = timedelta(minutes=30)
# These say something about the provider or the account, and not about one prompt.
FAULTS = {Outcome.RATE_LIMITED, Outcome.REJECTED, Outcome.TIMED_OUT, Outcome.UNAVAILABLE}
# A local server, or a key that may only ask questions, has no list to show.
NO_LIST = {
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_FOUND,
    HTTPStatus.METHOD_NOT_ALLOWED,
    HTTPStatus.NOT_IMPLEMENTED,
}


def model() -> Finding:
    if settings.GENERATOR == Provider.NULL:
        summary = _("No model is connected. Lessons work, but answers are labelled placeholders.")
        return Finding(Status.WARNING, summary, _("Set GENERATOR in .env. Getting started shows how."))
    profile = ModelProfile(provider=settings.GENERATOR, model_id=_model_id())
    if problem := set_up_problem(profile, None):
        return Finding(Status.FAILED, _("The model is not fully set up."), problem)
    try:
        response = _ask_for_models()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        # Its message may quote the key.
        return _failure(Outcome.UNAVAILABLE, type(error).__name__)
    if response.is_error and response.status_code not in NO_LIST:
        return _failure(
            reply_for_status(response.status_code, {}, "").outcome, f"HTTP {response.status_code}"
        )
    # An alias is listed only with its date.
    if any(f"{listed}-".startswith(f"{_model_id()}-") for listed in _listed(response)):
        return Finding(Status.OK, _("The provider answers, and offers the model."), detail=_model_id())
    fix = _("Press Test the model under Getting started, which makes one real call.")
    return Finding(Status.WARNING, _("The provider answers, but does not list the model."), fix, _model_id())


def in_light_of_the_ledger(finding: Finding) -> Finding:
    """A real call knows better: an account with no credit still lists its models."""
    if finding.has_failed or settings.GENERATOR == Provider.NULL:
        return finding
    # By id, as the ledger has no index on time alone.
    latest = ModelCall.objects.exclude(outcome=Outcome.STARTED).order_by("-pk")[:50]
    for call in latest.only("provider", "requested_model", "outcome", "error", "created_at"):
        is_this_model = (call.provider, call.requested_model) == (settings.GENERATOR, _model_id())
        if not is_this_model or call.created_at < timezone.now() - RECENT:
            continue
        if call.outcome in FAULTS:
            summary = _("The latest call to the model failed.")
            return Finding(Status.WARNING, summary, remedy_for(call), call.get_outcome_display())
        if call.outcome == Outcome.OK:
            return Finding(Status.OK, _("The model answered its latest call."), detail=_model_id())
    return finding


def _model_id() -> str:
    return settings.PROVIDERS[settings.GENERATOR]["model"]


def _ask_for_models() -> httpx.Response:
    config = settings.PROVIDERS[settings.GENERATOR]
    base, key = (
        (config["base_url"] or DEFAULT_URLS[settings.GENERATOR]).rstrip("/"),
        config["api_key"] or "none",
    )
    if settings.GENERATOR == Provider.ANTHROPIC:
        url, headers = f"{base}/v1/models?limit=1000", {"x-api-key": key, "anthropic-version": "2023-06-01"}
    else:
        url, headers = f"{base}/models", {"Authorization": f"Bearer {key}"}
    return httpx.get(url, headers=headers, timeout=TIMEOUT_SECONDS)


def _listed(response: httpx.Response) -> list[str]:
    try:
        return [each["id"] for each in response.json()["data"]]
    except (ValueError, KeyError, TypeError):
        return []


def _failure(outcome: Outcome, detail: str) -> Finding:
    remedy = remedy_for(ModelCall(provider=settings.GENERATOR, outcome=outcome, error=detail))
    return Finding(
        Status.FAILED, _("The model cannot be used, so pupils will get no answers."), remedy, detail
    )
