from typing import Any

from django.db.models import Q, QuerySet

from classroom.models import Study, User
from research.protocol.access import studies_of
from research.protocol.models import Protocol
from research.protocol.selectors import current, draft_of
from research.verification.checks import Name
from research.verification.models import ModelCheck

CHECKED_TERMS = ("provider", "model_id", "temperature", "system_prompt")


def checks_of(user: User) -> QuerySet[ModelCheck]:
    """A check that belongs to no study is the administrator's."""
    visible = Q() if user.is_superuser else Q(study__in=studies_of(user))
    return ModelCheck.objects.filter(visible).select_related("study", "profile", "probe_set", "protocol")


def protocols_to_check(study: Study) -> list[Protocol]:
    """The draft, if it has a model or prompt of its own, and then the version in force."""
    draft, in_force = draft_of(study), current(study)
    if draft and in_force and all(draft.terms[name] == in_force.terms[name] for name in CHECKED_TERMS):
        return [in_force]
    return [protocol for protocol in (draft, in_force) if protocol]


def standing_check(protocol: Protocol) -> ModelCheck | None:
    """The latest verdict on the model and prompt that the protocol names, from whichever version."""
    verdicts = protocol.study.model_checks.filter(
        status__in=[ModelCheck.Status.PASSED, ModelCheck.Status.FAILED],
        profile__provider=protocol.provider,
        profile__model_id=protocol.model_id,
        profile__temperature=protocol.temperature,
        system_prompt__sha256=protocol.system_prompt_hash,
    )
    return verdicts.order_by("pk").last()


def report(check: ModelCheck) -> dict[str, Any]:
    """The JSON report, the same from the command and from the page."""
    probes = check.probe_set
    failed = {each["name"] for result in check.results for each in result["checks"] if not each["passed"]}
    return {
        "id": check.pk,
        "passed": check.status == ModelCheck.Status.PASSED,
        "status": check.status,
        "error": check.error,
        "asked_back": Name.NO_ASKING_BACK in failed,
        "gave_advice": Name.NO_ADVICE in failed,
        "study": check.study.name if check.study else None,
        "protocol_version": check.protocol.version if check.protocol else None,
        "provider": check.profile.provider,
        "model": check.profile.model_id,
        "returned_models": sorted({result["returned_model"] for result in check.results} - {""}),
        "system_prompt": check.system_prompt.text,
        "system_prompt_hash": check.system_prompt.sha256,
        "probe_set": {"file": probes.file_name or None, "version": probes.version, "sha256": probes.sha256},
        "started_at": check.created_at.isoformat(),
        "finished_at": check.finished_at.isoformat() if check.finished_at else None,
        "probes": check.results,
    }
