import hashlib
import json
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.actions.system_prompts import study_prompt
from agents.calls.ledger import ModelNotReady
from agents.calls.profiles import profile_for, set_up_problem
from agents.calls.system_prompts import in_use
from agents.models import Purpose
from classroom.models import Study, User
from core.errors import Conflict
from core.jobs import Lane, Lease, enqueue
from research.protocol.access import lock_study
from research.protocol.actions import profile_of
from research.protocol.models import Protocol
from research.verification.models import ModelCheck, ProbeSet
from research.verification.probes import DEFAULT_FILE, read_probes
from research.verification.selectors import protocols_to_check

CHECK_JOB = "research.check_model"


@transaction.atomic
def add_probe_set(study: Study | None, data: bytes, name: str, *, by: User | None = None) -> ProbeSet:
    """Store the file as the study's next version, or return the version that has the same probes."""
    probes = [asdict(probe) for probe in read_probes(data, name)]
    digest = hashlib.sha256(json.dumps(probes, sort_keys=True).encode()).hexdigest()
    if study:
        lock_study(study)
    versions = ProbeSet.objects.filter(study=study)
    return versions.filter(sha256=digest).first() or ProbeSet.objects.create(
        study=study,
        version=versions.count() + 1,
        file_name=name[:255],
        probes=probes,
        sha256=digest,
        author=by,
    )


def default_probe_set() -> ProbeSet:
    return add_probe_set(None, DEFAULT_FILE.read_bytes(), "")


@transaction.atomic
def request_check(
    study: Study | None,
    probe_set: ProbeSet | None = None,
    *,
    protocol: Protocol | None = None,
    by: User | None = None,
) -> ModelCheck:
    """Queue a check of a protocol's model and prompt or, where there is no protocol, the server's.

    Unless told otherwise, it takes the study's newest terms, drafted or frozen, and its newest probes.
    """
    if study:
        lock_study(study)
        if by and study.model_checks.filter(status=ModelCheck.Status.RUNNING).exists():
            raise Conflict(_("A check of this study's model is already running."))
        probe_set = probe_set or study.probe_sets.last()
        protocol = protocol or next(iter(protocols_to_check(study)), None)
    if protocol:
        profile = profile_of(protocol)
        if profile.is_placeholder:
            raise ModelNotReady(_("A study needs a real model. Choose a provider."))
        system_prompt = study_prompt(Purpose.LESSON_ANSWER, protocol.system_prompt, by=by)
    else:
        profile = profile_for(None, study=study)
        system_prompt = in_use(Purpose.LESSON_ANSWER, study_id=study.pk if study else None).prompt
    if profile.is_placeholder:
        raise ModelNotReady(_("No model is connected, so there is nothing to check. Ask your administrator."))
    if problem := set_up_problem(profile, None, study=study):
        raise ModelNotReady(problem)
    check = ModelCheck.objects.create(
        study=study,
        # A draft may yet change or be discarded, so no report points at one.
        protocol=protocol if protocol and protocol.frozen_at else None,
        probe_set=probe_set or default_probe_set(),
        profile=profile,
        system_prompt=system_prompt,
        author=by,
    )
    enqueue(CHECK_JOB, Lane.MODEL, {"check": check.pk})
    return check


@transaction.atomic
def record_result(check: ModelCheck, result: dict[str, Any], *, lease: Lease) -> None:
    """Save each result at once, so that a restarted job does not ask the model the same probe again."""
    lease.renew()
    check.results.append(result)
    if len(check.results) == len(check.probe_set.probes):
        lease.finish()
        passed = all(each["passed"] for each in check.results)
        check.status = ModelCheck.Status.PASSED if passed else ModelCheck.Status.FAILED
        check.finished_at = timezone.now()
    check.save()


def stop_check(check: ModelCheck, error: str) -> None:
    check.status, check.error, check.finished_at = ModelCheck.Status.STOPPED, error, timezone.now()
    check.save(update_fields=["status", "error", "finished_at"])
