"""Whose work may be used. Exports and coding samples ask here, and leave rehearsals out themselves."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Min, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from classroom.models import Learner, Membership, Study, Team
from research.consent.models import Consent, ConsentPolicy, TeamRule
from research.consent.team_texts import repeats, texts_of


def learners_with_consent(study: Study) -> QuerySet[Any]:
    """The study's learners, each with `consent` (a status, or None for no record) and `consent_date`."""
    newest = Consent.objects.filter(study=study, learner=OuterRef("pk")).order_by("-pk")
    return Learner.objects.filter(classroom__study=study).annotate(
        consent=Subquery(newest.values("status")[:1]), consent_date=Subquery(newest.values("decided_on")[:1])
    )


def exportable_learners(study: Study) -> QuerySet[Learner]:
    """Those whose newest record says "given". No record is no consent."""
    newest = study.consents.filter(learner=OuterRef("learner")).order_by("-pk").values("pk")[:1]
    given = study.consents.filter(pk=Subquery(newest), status=Consent.Status.GIVEN)
    return Learner.objects.filter(classroom__study=study, pk__in=given.values("learner"))


def team_rule(study: Study) -> TeamRule:
    policy = ConsentPolicy.objects.filter(study=study).first()
    return TeamRule(policy.team_rule) if policy else TeamRule.WITHHOLD_TEXT


def rule_in_words(rule: TeamRule) -> str:
    """The rule as the data-handling sheet and the methods appendix state it."""
    statement = {
        TeamRule.WITHHOLD_TEXT: _(
            "A team's text is withheld when anyone who was a member at the time of writing has not consented."
            " Its counts and the teacher's decisions remain."
            " A withdrawal erases what the team wrote while that learner was a member."
        ),
        TeamRule.LEAVE_OUT: _(
            "A team's text, counts and decisions are all left out when anyone who was a member at the time of"
            " writing has not consented. A withdrawal erases what the team wrote while that learner was a"
            " member."
        ),
        TeamRule.KEEP: _(
            "A team's text is the work of a group and is credited to no member. It is used when at least one"
            " member at the time of writing has consented; otherwise only its counts and decisions remain."
            " A withdrawal erases it only if no consenting member is left."
        ),
    }[rule]
    unrecorded = _(
        "If a team had no recorded members at the time, its text is used only when every learner in the"
        " classroom has consented, and any learner's withdrawal erases it. A learner with no record has not"
        " consented."
    )
    repeated = _("A team's later text that repeats a withheld or erased one is treated like it.")
    return f"{statement} {unrecorded} {repeated}"


class SharedWork:
    """The study's rule, applied to what a team did at a given time. Build one and ask it about many rows."""

    def __init__(self, study: Study, rule: TeamRule | None = None, *, without: Learner | None = None) -> None:
        """`without` is a learner to treat as withdrawn, for a preview."""
        self.rule = rule or team_rule(study)
        self._consenting = set(exportable_learners(study).values_list("pk", flat=True))
        if without:
            self._consenting.discard(without.pk)
        teams = Team.objects.filter(classroom__study=study).select_related("classroom")
        self._classrooms = {team.pk: team.classroom for team in teams}
        self._stays: dict[int, list[Membership]] = defaultdict(list)
        for stay in Membership.objects.filter(team__classroom__study=study):
            self._stays[stay.team_id].append(stay)
        self._rolls: dict[int, set[int]] = defaultdict(set)
        for classroom, learner in Learner.objects.filter(classroom__study=study).values_list(
            "classroom", "pk"
        ):
            self._rolls[classroom].add(learner)

    def members(self, team: Team | int, when: datetime | date) -> set[int]:
        """The ids of the recorded members. A bare date means anyone who was a member that day."""
        stays = self._stays[_id(team)]
        if isinstance(when, datetime):
            return {stay.learner_id for stay in stays if stay.covers(when)}
        start = datetime.combine(when, time.min, self._classrooms[_id(team)].zone)
        joined = {stay.learner_id for stay in stays if start <= stay.started_at < start + timedelta(days=1)}
        return self.members(team, start) | joined

    def possible_writers(self, team: Team | int, when: datetime | date) -> set[int]:
        """With no members on record, anyone in the classroom may have sat at the team's tablet."""
        return self.members(team, when) or self._rolls[self._classrooms[_id(team)].pk]

    def has_consent(self, team: Team | int, when: datetime | date) -> bool:
        """Whether those who were in the team at that time consent, as far as the study's rule requires."""
        if self.rule == TeamRule.KEEP and (members := self.members(team, when)):
            return bool(members & self._consenting)
        writers = self.possible_writers(team, when)
        return bool(writers) and writers <= self._consenting

    def may_use_text(self, team: Team | int, when: datetime | date) -> bool:
        """Whether the text written at `when` has consent, and does not repeat a text that lacks it."""
        return self.has_consent(team, when) and (_id(team), when) not in self._repeats

    def may_use_counts(self, team: Team | int, when: datetime | date) -> bool:
        """Whether the row may appear at all, with its text blank if need be."""
        return self.rule != TeamRule.LEAVE_OUT or self.has_consent(team, when)

    @cached_property
    def _repeats(self) -> set[tuple[int, datetime]]:
        teams = Team.objects.filter(pk__in=self._classrooms)
        beginnings = teams.values_list("pk", Min("submissions__created_at"), Min("threads__created_at"))
        # To save work, read only the teams whose consent has changed since they began to write.
        changed = [
            team
            for team, *firsts in beginnings
            if any(firsts) and self._changed_since(team, min(filter(None, firsts)))
        ]
        found = repeats(texts_of(changed), of=lambda text: not self.has_consent(text.team, text.when))
        return {(text.team, text.when) for text in found}

    def _changed_since(self, team: int, start: datetime) -> bool:
        moves = [
            moment for stay in self._stays[team] for moment in (stay.started_at, stay.ended_at) if moment
        ]
        return len({self.has_consent(team, max(start, moment)) for moment in [start, *moves]}) > 1


def _id(team: Team | int) -> int:
    return team if isinstance(team, int) else team.pk
