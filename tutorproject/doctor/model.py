"""The server's model and each study's, checked by asking for the provider's list of models, which is free."""

from dataclasses import replace

from django.utils.translation import gettext as _

from agents.calls.endpoints import endpoint_for, has_a_model, servers_connection
from agents.calls.profiles import profile_for, set_up_trouble
from agents.calls.providers.listing import list_models
from agents.calls.services import Endpoint
from agents.calls.troubles import how_to_connect, latest_word_from, trouble_with
from agents.models import ModelProfile, Outcome
from classroom.models import Study
from research.protocol.steps import needs_a_model
from tutorproject.doctor.findings import TIMEOUT_SECONDS, Finding, Status

WORST_FIRST = [Status.FAILED, Status.WARNING, Status.OK]


def model() -> Finding:
    """The server's own model. This needs no database."""
    if not has_a_model():
        summary = _("No model is connected. Lessons work, but answers are labelled placeholders.")
        return Finding(Status.WARNING, summary, how_to_connect())
    endpoint, model_id = servers_connection()
    if trouble := set_up_trouble(ModelProfile(provider=endpoint.service.provider, model_id=model_id)):
        return Finding(
            Status.FAILED, _("The model is not fully set up."), trouble.told(to_administrator=True)
        )
    fix = _("Press “Test the model” under “Model connection”, which makes real calls.")
    return _ask_provider(endpoint, model_id, if_unlisted=fix)


def with_studies_and_calls(finding: Finding) -> Finding:
    """The worst of the server's model and those of the studies under way, with their latest calls."""
    if finding.has_failed:
        return finding
    if has_a_model():
        finding = _latest_call(*servers_connection()) or finding
    findings = [finding, *filter(None, map(_of_study, filter(needs_a_model, Study.objects.all())))]
    return min(findings, key=lambda each: WORST_FIRST.index(each.status))


def _of_study(study: Study) -> Finding | None:
    """Check a study's model. None if it is the server's model, which is checked separately."""
    profile = profile_for(None, study=study)
    endpoint = endpoint_for(profile.provider, study.pk)
    if trouble := set_up_trouble(profile, study.pk):
        found = Finding(
            Status.FAILED, _("The model is not fully set up."), trouble.told(to_administrator=True)
        )
    elif (endpoint, profile.model_id) == servers_connection():
        return None
    else:
        fix = _("Run the study's model check, which makes real calls.")
        found = _ask_provider(endpoint, profile.model_id, if_unlisted=fix)
        if not found.has_failed:
            found = _latest_call(endpoint, profile.model_id) or found
        if found.fix:
            advice = _("The study's protocol names this model, so only an amendment can replace it.")
            found = replace(found, fix=f"{found.fix} {advice}")
    return replace(
        found,
        summary=_("In a study: %(finding)s") % {"finding": found.summary},
        detail=" · ".join(dict.fromkeys(filter(None, [study.name, profile.model_id, found.detail]))),
    )


def _ask_provider(endpoint: Endpoint, model_id: str, *, if_unlisted: str) -> Finding:
    listed, failure = list_models(endpoint, timeout=TIMEOUT_SECONDS)
    if failure:
        summary = _("The model cannot be used, so pupils will get no answers.")
        fix = trouble_with(failure, endpoint).told(to_administrator=True)
        return Finding(Status.FAILED, summary, fix, endpoint.without_key(failure.error)[:200])
    # An alias is listed only with its date or its tag.
    if any(each == model_id or each.startswith((f"{model_id}-", f"{model_id}:")) for each in listed):
        return Finding(Status.OK, _("The provider answers, and offers the model."), detail=model_id)
    if listed and endpoint.service.has_deployments:
        return Finding(Status.OK, _("The provider answers."), detail=model_id)
    summary = _("The provider answers, but does not list the model.")
    return Finding(Status.WARNING, summary, if_unlisted, model_id)


def _latest_call(endpoint: Endpoint, model_id: str) -> Finding | None:
    """Check recent real calls too, since an account with no credit can still list its models."""
    if not (call := latest_word_from(endpoint, model_id)):
        return None
    if call.outcome == Outcome.OK:
        return Finding(Status.OK, _("The model answered its latest call."), detail=model_id)
    status = Status.FAILED if call.outcome == Outcome.NO_CREDIT else Status.WARNING
    fix = trouble_with(call, endpoint).told(to_administrator=True)
    return Finding(status, _("The latest call to the model failed."), fix, call.get_outcome_display())
