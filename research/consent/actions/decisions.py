from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Learner, Study, User
from core.errors import Refusal
from research.consent.events import Kind
from research.consent.journal import note_decision
from research.consent.models import Consent, ConsentPolicy, TeamRule
from research.consent.selectors import team_rule


class Decision(NamedTuple):
    learner: Learner
    status: str
    decided_on: date | None = None


@transaction.atomic
def record_consent(
    learner: Learner, status: str, *, by: User | None, decided_on: date | None = None
) -> Consent | None:
    """Record a decision, dated today by default. Returns None if it only repeats the current one."""
    classroom = events.lock(learner.classroom)
    if classroom.study is None:
        raise Refusal(_("This classroom is in no study, so there is nothing to consent to."))
    if status not in Consent.Status.values:
        raise Refusal(_("Consent is given, declined or withdrawn."))
    standing = learner.consents.filter(study=classroom.study).last()
    if standing and standing.status == status and decided_on in {None, standing.decided_on}:
        return None
    decided_on = decided_on or classroom.today()
    if decided_on > classroom.today():
        raise Refusal(_("The date for %(code)s is in the future.") % {"code": learner.code})
    # Otherwise last spring's form, typed in late, would quietly undo a refusal.
    if standing and status == Consent.Status.GIVEN != standing.status and decided_on < standing.decided_on:
        raise Refusal(
            _("%(code)s said no on %(date)s. A consent dated before that cannot replace it.")
            % {"code": learner.code, "date": standing.decided_on.isoformat()}
        )
    consent = store_decision(classroom.study, learner, status, decided_on, by=by, recorded_at=timezone.now())
    # A restore replays the journal, so a consent needs an entry only if it overrides an earlier refusal.
    if learner.consents.exclude(status=Consent.Status.GIVEN).exists():
        note_decision(consent)
    return consent


@transaction.atomic
def store_decision(
    study: Study, learner: Learner, status: str, decided_on: date, *, by: User | None, recorded_at: datetime
) -> Consent:
    """Without `record_consent`'s checks, for a decision that has passed them."""
    consent = learner.consents.create(
        study=study, status=status, decided_on=decided_on, recorded_by=by, recorded_at=recorded_at
    )
    events.record(
        learner.classroom,
        Kind.CONSENT_RECORDED,
        by,
        consent=consent.pk,
        learner=learner.pk,
        status=str(status),
        decided_on=decided_on.isoformat(),
    )
    return consent


@transaction.atomic
def record_decisions(decisions: Iterable[Decision], *, by: User | None) -> int:
    """Record all of the decisions or none, and return how many were new."""
    return sum(
        record_consent(learner, status, by=by, decided_on=day) is not None
        for learner, status, day in decisions
    )


@transaction.atomic
def choose_team_rule(study: Study, rule: str, *, by: User | None) -> None:
    if rule not in TeamRule.values:
        raise Refusal(_("Choose one of the rules."))
    if rule != team_rule(study):
        ConsentPolicy.objects.update_or_create(study=study, defaults={"team_rule": rule})
        for classroom in study.classrooms.all():
            events.record(classroom, Kind.TEAM_RULE_CHOSEN, by, rule=str(rule))
