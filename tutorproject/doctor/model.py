"""The server's model and each study's, checked by asking for the provider's list of models, which is free."""

from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus

import httpx
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.connection import remedy_for
from agents.calls.profiles import profile_for, set_up_problem
from agents.calls.providers.base import DEFAULT_URLS, reply_for_status
from agents.models import ModelCall, ModelProfile, Outcome, Provider
from classroom.models import Study
from research.protocol.steps import needs_a_model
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
WORST_FIRST = [Status.FAILED, Status.WARNING, Status.OK]


def model() -> Finding:
    """The server's own model. This needs no database."""
    if settings.GENERATOR == Provider.NULL:
        summary = _("No model is connected. Lessons work, but answers are labelled placeholders.")
        return Finding(Status.WARNING, summary, _("Set GENERATOR in .env. Getting started shows how."))
    if problem := set_up_problem(_servers_profile(), None):
        return Finding(Status.FAILED, _("The model is not fully set up."), problem)
    fix = _("Press Test the model under Getting started, which makes one real call.")
    return _ask_provider(_servers_profile(), if_unlisted=fix)


def with_studies_and_calls(finding: Finding) -> Finding:
    """The worst of the server's model and those of the studies under way, with their latest calls."""
    if finding.has_failed:
        return finding
    if settings.GENERATOR != Provider.NULL:
        finding = _latest_call(_servers_profile()) or finding
    findings = [finding, *filter(None, map(_of_study, filter(needs_a_model, Study.objects.all())))]
    return min(findings, key=lambda each: WORST_FIRST.index(each.status))


def _of_study(study: Study) -> Finding | None:
    """Check a study's model. None if it is the server's model, which is checked separately."""
    profile = profile_for(None, study=study)
    if problem := set_up_problem(profile, None, study=study):
        found = Finding(Status.FAILED, _("The model is not fully set up."), problem)
    elif profile.provider == settings.GENERATOR and profile.model_id == _servers_profile().model_id:
        return None
    else:
        found = _ask_provider(profile, if_unlisted=_("Run the study's model check, which makes real calls."))
        if not found.has_failed:
            found = _latest_call(profile) or found
        if found.fix:
            advice = _("The study's protocol names this model, so only an amendment can replace it.")
            found = replace(found, fix=f"{found.fix} {advice}")
    return replace(
        found,
        summary=_("In a study: %(finding)s") % {"finding": found.summary},
        detail=" · ".join(dict.fromkeys(filter(None, [study.name, profile.model_id, found.detail]))),
    )


def _ask_provider(profile: ModelProfile, *, if_unlisted: str) -> Finding:
    try:
        response = _ask_for_models(profile.provider)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        # Its message may quote the key.
        return _failure(profile, Outcome.UNAVAILABLE, type(error).__name__)
    if response.is_error and response.status_code not in NO_LIST:
        outcome = reply_for_status(response.status_code, {}, "").outcome
        return _failure(profile, outcome, f"HTTP {response.status_code}")
    # An alias is listed only with its date.
    if any(f"{listed}-".startswith(f"{profile.model_id}-") for listed in _listed(response)):
        return Finding(Status.OK, _("The provider answers, and offers the model."), detail=profile.model_id)
    summary = _("The provider answers, but does not list the model.")
    return Finding(Status.WARNING, summary, if_unlisted, profile.model_id)


def _latest_call(profile: ModelProfile) -> Finding | None:
    """Check recent real calls too, since an account with no credit can still list its models."""
    # By id, as the ledger has no index on time alone.
    latest = ModelCall.objects.exclude(outcome=Outcome.STARTED).order_by("-pk")[:500]
    for call in latest.only("provider", "requested_model", "outcome", "error", "created_at"):
        is_this_model = (call.provider, call.requested_model) == (profile.provider, profile.model_id)
        if not is_this_model or call.created_at < timezone.now() - RECENT:
            continue
        if call.outcome in FAULTS:
            summary = _("The latest call to the model failed.")
            return Finding(Status.WARNING, summary, remedy_for(call), call.get_outcome_display())
        if call.outcome == Outcome.OK:
            return Finding(Status.OK, _("The model answered its latest call."), detail=profile.model_id)
    return None


def _servers_profile() -> ModelProfile:
    return ModelProfile(provider=settings.GENERATOR, model_id=settings.PROVIDERS[settings.GENERATOR]["model"])


def _ask_for_models(provider: str) -> httpx.Response:
    config = settings.PROVIDERS[provider]
    base, key = (config["base_url"] or DEFAULT_URLS[provider]).rstrip("/"), config["api_key"] or "none"
    if provider == Provider.ANTHROPIC:
        url, headers = f"{base}/v1/models?limit=1000", {"x-api-key": key, "anthropic-version": "2023-06-01"}
    else:
        url, headers = f"{base}/models", {"Authorization": f"Bearer {key}"}
    return httpx.get(url, headers=headers, timeout=TIMEOUT_SECONDS)


def _listed(response: httpx.Response) -> list[str]:
    try:
        return [each["id"] for each in response.json()["data"]]
    except (ValueError, KeyError, TypeError):
        return []


def _failure(profile: ModelProfile, outcome: Outcome, detail: str) -> Finding:
    remedy = remedy_for(ModelCall(provider=profile.provider, outcome=outcome, error=detail))
    return Finding(
        Status.FAILED, _("The model cannot be used, so pupils will get no answers."), remedy, detail
    )
