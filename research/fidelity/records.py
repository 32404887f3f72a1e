"""What happened in a study's lessons, read in a fixed number of queries. No record holds any text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import Any, TypeVar

from django.db.models import Min, QuerySet

from agents.models import ModelCall, Outcome, Purpose
from classroom.events import Kind
from classroom.models import (
    Answer,
    Classroom,
    Demonstration,
    Event,
    LessonRun,
    Mode,
    PromptVersion,
    Review,
    Study,
    Submission,
)
from research.fidelity.plan import Call, Plan
from research.protocol.selectors import counted_classrooms

# Stands for the model of a reply that named none.
UNREPORTED = "unreported"

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Record:
    """Where and when. `pk` is the id of the row behind it."""

    pk: int
    classroom: Classroom
    run: LessonRun | None
    team: int | None
    time: datetime

    @property
    def day(self) -> date:
        return self.time.astimezone(self.classroom.zone).date()


@dataclass(frozen=True)
class Decision(Record):
    """A review that took effect."""

    is_return: bool
    is_narrative: bool
    waited: float


@dataclass(frozen=True)
class Loop(Record):
    """A team's submission in a gated lesson."""

    returns: int
    # Its classroom has finished a gated lesson and never returned a prompt.
    in_classroom_without_returns: bool


@dataclass(frozen=True)
class Shown(Record):
    """A finished answer. The four findings are None if the guard never saw it."""

    took: float
    asked_back: bool | None
    gave_advice: bool | None
    shown_asked_back: bool | None
    shown_gave_advice: bool | None
    retry_fixed: bool | None


@dataclass(frozen=True)
class Reply(Record):
    """One reply in the ledger. It is compared with the protocol that was in force."""

    model: str
    prompt_hash: str
    is_other_model: bool
    is_other_prompt: bool


@dataclass(frozen=True)
class Records:
    decisions: list[Decision] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    answers: list[Shown] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    # Events, and answers whose question did not reach the model as it was written.
    refused_edits: list[Record] = field(default_factory=list)
    mismatches: list[Record] = field(default_factory=list)

    def by(self, key: Callable[[Record], Key]) -> defaultdict[Key, "Records"]:
        groups: defaultdict[Key, Records] = defaultdict(Records)
        for kind in fields(self):
            for record in getattr(self, kind.name):
                getattr(groups[key(record)], kind.name).append(record)
        return groups


class StudyReader:
    """Rehearsals and unallocated classrooms are left out here, so no measure can count one."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.classrooms = {classroom.pk: classroom for classroom in counted_classrooms(study)}
        runs = LessonRun.objects.filter(classroom__in=self.classrooms).select_related("lesson__course")
        self.runs = {run.pk: run for run in runs.order_by("opened_at")}

    def read(self) -> Records:
        decisions = list(self._decisions())
        return Records(
            decisions=decisions,
            loops=list(self._loops(decisions)),
            answers=list(self._answers()),
            replies=list(self._replies()),
            refused_edits=list(self._refused_edits()),
            mismatches=list(self._mismatches()),
        )

    def _place(
        self, pk: int, run_id: int, team: int | None, time: datetime
    ) -> tuple[int, Classroom, LessonRun, int | None, datetime]:
        run = self.runs[run_id]
        return pk, self.classrooms[run.classroom_id], run, team, time

    def _decisions(self) -> Iterator[Decision]:
        reviews = Review.objects.filter(prompt__submission__run__in=self.runs, taken_back_at=None).filter(
            prompt__status__in=["passed", "returned", "blocked"]
        )
        place = ("pk", "prompt__submission__run", "prompt__team__number", "created_at")
        for pk, run, team, time, asked, decision, reason_class in reviews.values_list(
            *place, "prompt__created_at", "decision", "reason_class"
        ):
            yield Decision(
                *self._place(pk, run, team, time),
                is_return=decision == Review.Decision.RETURN,
                is_narrative=reason_class == Review.ReasonClass.NARRATIVE,
                waited=(time - asked).total_seconds(),
            )

    def _loops(self, decisions: list[Decision]) -> Iterator[Loop]:
        returns = Counter((each.run, each.team) for each in decisions if each.is_return)
        finished = {each.classroom for each in decisions if each.run and each.run.closed_at}
        without_returns = finished - {each.classroom for each in decisions if each.is_return}
        submissions = Submission.objects.filter(run__in=self.runs, run__mode=Mode.LOOP)
        begun = submissions.annotate(time=Min("prompts__created_at")).exclude(time=None)
        for row in begun.values_list("pk", "run", "team__number", "time"):
            pk, classroom, run, team, time = self._place(*row)
            yield Loop(pk, classroom, run, team, time, returns[run, team], classroom in without_returns)

    def _answers(self) -> Iterator[Shown]:
        answers = Answer.objects.filter(run__in=self.runs, status=Answer.Status.READY, is_placeholder=False)
        findings = ["asked_back", "gave_advice", "shown_asked_back", "shown_gave_advice", "retry_fixed"]
        place = ("pk", "run", "prompt__team__number", "finished_at")
        for pk, run, team, time, asked, *found in answers.values_list(
            *place, "created_at", *(f"guard__{name}" for name in findings)
        ):
            yield Shown(*self._place(pk, run, team, time), (time - asked).total_seconds(), *found)

    def _calls(self) -> QuerySet[ModelCall]:
        calls = ModelCall.objects.filter(purpose=Purpose.LESSON_ANSWER, answer__run__in=self.runs)
        return calls.order_by("created_at", "pk")

    def _replies(self) -> Iterator[Reply]:
        replied = self._calls().filter(outcome=Outcome.OK)
        place = ("pk", "answer__run", "answer__prompt__team__number")
        rows = replied.values_list(
            *place, "created_at", "requested_model", "returned_model", "system_prompt_hash", "service"
        )
        calls = {(pk, run, team): Call(*rest) for pk, run, team, *rest in rows}
        plan = Plan(self.study, list(calls.values()))
        for (pk, run, team), call in calls.items():
            yield Reply(
                *self._place(pk, run, team, call.time),
                model=call.returned_model or UNREPORTED,
                prompt_hash=call.prompt_hash,
                is_other_model=plan.is_other_model(call),
                is_other_prompt=plan.is_other_prompt(call),
            )

    def _refused_edits(self) -> Iterator[Record]:
        violations = Event.objects.filter(classroom__in=self.classrooms, kind=Kind.INVARIANT_VIOLATION)
        events = [event for event in violations if event.data.get("refused")]
        named = PromptVersion.objects.filter(pk__in=[event.data.get("prompt") or 0 for event in events])
        rows = named.values_list("pk", "submission__run", "team__number")
        places = {pk: (run, team) for pk, run, team in rows}
        for event in events:
            if place := places.get(event.data.get("prompt")):
                yield Record(*self._place(event.pk, place[0], place[1], event.created_at))
            else:
                classroom = self.classrooms[event.classroom_id]
                yield Record(event.pk, classroom, self._run_open_at(event), None, event.created_at)

    def _run_open_at(self, event: Event) -> LessonRun | None:
        for run in reversed(self.runs.values()):
            was_open = run.opened_at <= event.created_at <= (run.closed_at or event.created_at)
            if run.classroom_id == event.classroom_id and was_open:
                return run
        return None

    def _mismatches(self) -> Iterator[Record]:
        """Compare the event log (what was written) with the ledger (what was sent)."""
        submitted = Event.objects.filter(classroom__in=self.classrooms, kind=Kind.PROMPT_SUBMITTED)
        digests = {data["prompt"]: data["digest"] for data in submitted.values_list("data", flat=True)}
        calls = self._calls().filter(
            answer__redacted_at=None,
            answer__prompt__redacted_at=None,
            answer__demonstration__redacted_at=None,
        )
        place = ("answer", "answer__run", "answer__prompt__team__number", "created_at")
        prompt = ("answer__prompt", "answer__prompt__text", "answer__prompt__salt")
        found = set()
        for answer, run, team, time, prompt_id, text, salt, teachers_text, messages in calls.values_list(
            *place, *prompt, "answer__demonstration__text", "messages"
        ).iterator():
            written = PromptVersion(text=text, salt=salt) if prompt_id else Demonstration(text=teachers_text)
            was_altered = prompt_id in digests and digests[prompt_id] != written.digest
            if answer not in found and (was_altered or words_sent(messages) != [written.text]):
                found.add(answer)
                yield Record(*self._place(answer, run, team, time))


def words_sent(messages: list[dict[str, Any]]) -> list[str]:
    return [message["content"] for message in messages if message["role"] != "system"]
