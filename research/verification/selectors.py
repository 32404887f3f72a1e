from typing import Any

from django.db.models import Q, QuerySet

from classroom.models import Study, User
from research.access import studies_of
from research.protocol.selectors import current
from research.verification.checks import Name
from research.verification.models import ModelCheck


def checks_of(user: User) -> QuerySet[ModelCheck]:
    """A check that belongs to no study is the administrator's."""
    visible = Q() if user.is_superuser else Q(study__in=studies_of(user))
    return ModelCheck.objects.filter(visible).select_related("study", "profile", "probe_set", "protocol")


def standing_check(study: Study) -> ModelCheck | None:
    """The latest verdict on the model and prompt that the protocol now names."""
    if (protocol := current(study)) is None:
        return None
    verdicts = study.model_checks.filter(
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
