"""Teams' work in a lesson, read in a fixed number of queries and shaped for pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from classroom.lessons.selectors.runs import is_chat, other_runs_of_lesson, published_demonstration
from classroom.models import (
    Answer,
    Demonstration,
    Gate,
    Judgment,
    Lesson,
    LessonRun,
    Mode,
    PeerReturn,
    Phrase,
    PromptVersion,
    Reflection,
    SelfTagging,
    Team,
)
from classroom.safety.selectors import teams_that_called_for_help
from core.database.rows import fetch

# In one lesson, where the teacher does not pace them. One a minute would be 40.
MAX_MESSAGES = 80

Status = PromptVersion.Status


@dataclass
class Option:
    number: int
    text: str
    # Oldest first, so the last one stands.
    judgments: list[Judgment] = field(default_factory=list)
    verdict: Phrase | None = None

    @property
    def judgment(self) -> Judgment | None:
        return self.judgments[-1] if self.judgments else None


@dataclass
class Version:
    """A prompt, and all that came of it."""

    prompt: PromptVersion
    options: list[Option] = field(default_factory=list)
    peer_returns: list[PeerReturn] = field(default_factory=list)
    tagging: SelfTagging | None = None

    @property
    def judged_count(self) -> int:
        return sum(option.judgment is not None for option in self.options)


@dataclass
class TeamWork:
    team: Team
    run: LessonRun
    versions: list[Version] = field(default_factory=list)
    looked_back_at: list[Version] = field(default_factory=list)
    dealt: list[PeerReturn] = field(default_factory=list)
    reflections: list[Reflection] = field(default_factory=list)
    demonstration: Demonstration | None = None
    # Only `work_on_screens` fills these three. The first is its work in the lesson's other versions.
    before_edits: list["TeamWork"] = field(default_factory=list)
    # Devices keep their drafts under the lesson's first run, so that an edit loses none.
    first_run_id: int | None = None
    has_called_for_help: bool = False

    @property
    def latest(self) -> PromptVersion | None:
        return self.versions[-1].prompt if self.versions else None

    @property
    def is_chat(self) -> bool:
        return is_chat(self.run)

    @property
    def all_versions(self) -> list[Version]:
        """From every version of the lesson, oldest first."""
        versions = (version for work in [*self.before_edits, self] for version in work.versions)
        return sorted(versions, key=lambda version: version.prompt.pk)

    @property
    def history(self) -> list[PromptVersion]:
        return [version.prompt for version in self.all_versions]

    @property
    def last_written(self) -> PromptVersion | None:
        """Unlike `latest`, it may be from before an edit."""
        return history[-1] if (history := self.history) else None

    @property
    def previous(self) -> PromptVersion | None:
        return history[-2] if len(history := self.history) > 1 else None

    @property
    def reflection(self) -> Reflection | None:
        return self.reflections[-1] if self.reflections else None

    @property
    def prompts(self) -> list[PromptVersion]:
        return [version.prompt for version in self.versions]

    @property
    def held_answer(self) -> Answer | None:
        answers = (prompt.answer for prompt in self.history if hasattr(prompt, "answer"))
        return next((answer for answer in answers if answer.is_held), None)

    @property
    def failed_answer(self) -> Answer | None:
        """To its latest prompt. From an earlier failure the team has moved on."""
        answer = getattr(self.latest, "answer", None)
        return answer if answer and answer.status == Answer.Status.FAILED and not answer.is_withheld else None

    @property
    def goes_to_teacher(self) -> bool:
        return meets_the_gate(self.run, self.history, has_called_for_help=self.has_called_for_help)

    @property
    def is_at_limit(self) -> bool:
        return self.run.takes_turns and len(self.versions) >= MAX_MESSAGES

    @property
    def awaits_answer(self) -> bool:
        answers = (prompt.answer for prompt in self.prompts if hasattr(prompt, "answer"))
        return any(answer.status == Answer.Status.WAITING and not answer.redacted_at for answer in answers)

    @property
    def flagged_judgments(self) -> list[Judgment]:
        judgments = (
            each for version in self.versions for option in version.options for each in option.judgments
        )
        return [judgment for judgment in judgments if judgment.is_flagged and not judgment.redacted_at]

    @property
    def has_changed_its_mind(self) -> bool:
        options = (option for version in self.versions for option in version.options)
        return len(self.reflections) > 1 or any(len(option.judgments) > 1 for option in options)

    @property
    def is_empty(self) -> bool:
        return not (self.versions or self.reflections or self.tagged_count)

    @property
    def has_more_than_prompts(self) -> bool:
        is_marking = any(version.judged_count for version in self.versions)
        return bool(is_marking or self.reflections or self.tagged_count or self.returned_count)

    @property
    def tagged_count(self) -> int:
        return sum(version.tagging is not None for version in self.looked_back_at)

    @property
    def returned_count(self) -> int:
        return sum(row.returned_at is not None for row in self.dealt)

    @property
    def has_judged(self) -> bool:
        """Whether every option of some answer has its verdict."""
        return any(0 < version.judged_count == len(version.options) for version in self.versions)

    @property
    def may_submit(self) -> bool:
        if self.run.mode == Mode.JUDGE:
            return not has_used_its_question(self.prompts)
        if self.is_at_limit or (self.run.takes_turns and self.awaits_answer):
            return False
        return self.run.mode != Mode.RETRACE and not (self.latest and self.latest.status == Status.PENDING)

    @property
    def may_ask_about_draft(self) -> bool:
        is_draft_held = self.latest and self.latest.status == Status.HELD and not self.latest.is_question
        return self.may_submit and not is_draft_held

    @property
    def reflection_subject(self) -> Reflection.Subject | None:
        """What the team is to write at the lesson's end, once it is time."""
        if self.run.mode == Mode.RETRACE:
            return Reflection.Subject.TRACE if self.looked_back_at else None
        if self.run.mode == Mode.JUDGE:
            return Reflection.Subject.COMPARISON if self.demonstration else None
        return Reflection.Subject.FINAL_CHOICE if self.has_judged else None


def meets_the_gate(run: LessonRun, earlier: Iterable[PromptVersion], *, has_called_for_help: bool) -> bool:
    """Whether the next prompt waits for the teacher. A first one that was returned has not got through.

    What follows a call for help may look harmless by itself ("don't tell anyone"), so she reads it all.
    """
    if run.mode != Mode.LOOP:
        return False
    if has_called_for_help or run.gate == Gate.EVERY:
        return True
    return run.gate == Gate.FIRST and not any(prompt.status == Status.PASSED for prompt in earlier)


def has_used_its_question(prompts: Iterable[PromptVersion]) -> bool:
    """A team whose answer was hidden, erased or declined has nothing to judge, and may ask again."""
    answers = [prompt.answer for prompt in prompts if prompt.status == Status.SENT]
    standing = [answer for answer in answers if answer.is_held or not answer.is_withheld]
    return any(answer.failure != Answer.Failure.DECLINED for answer in standing)


def prompts_looked_back_at(run: LessonRun) -> QuerySet[PromptVersion]:
    """A retrace lesson's material. What a team has tagged stays in it, whatever is taught afterwards."""
    if run.mode != Mode.RETRACE:
        return PromptVersion.objects.none()
    tagged = SelfTagging.objects.filter(submission__run=run).values("prompt")
    return (
        PromptVersion.objects.filter(Q(submission__run__in=_runs_looked_back_at(run)) | Q(pk__in=tagged))
        .filter(redacted_at=None)
        .exclude(status=Status.BLOCKED)
        .select_related("team", "answer", "submission__run__lesson")
        .prefetch_related("reviews")
        .order_by("pk")
    )


def _runs_looked_back_at(run: LessonRun) -> list[LessonRun]:
    """The course may be a copy. The original's lesson then counts, if it set the same task."""
    number = run.lesson.looks_back_at or 0
    versions = Lesson.objects.filter(course=run.lesson.course_id, number=number)
    earlier = run.classroom.runs.filter(lesson__number=number).exclude(pk=run.pk)
    if own := list(earlier.filter(lesson__in=versions)):
        return own
    original = earlier.filter(lesson__task_ko__in=versions.values("task_ko")).order_by("opened_at").last()
    return list(original.of_all_versions()) if original else []


def work_of(team: Team, run: LessonRun) -> TeamWork:
    return work_in(run, [team])[0]


def work_on_screens(run: LessonRun, teams: Sequence[Team]) -> list[TeamWork]:
    """As the teams and the desk see it: with what was done before the lesson was edited."""
    others = other_runs_of_lesson(run)
    all_work = work_in(run, teams)
    callers = set() if _is_read_one_by_one(run) else teams_that_called_for_help(run)
    for work, *before in zip(all_work, *(work_in(other, teams) for other in others), strict=True):
        work.before_edits = [each for each in before if not each.is_empty]
        work.first_run_id = min(each.pk for each in [run, *others])
        work.has_called_for_help = work.team.pk in callers
    return all_work


def _is_read_one_by_one(run: LessonRun) -> bool:
    """Then a call for help changes nothing at the gate, and the busiest pages need not look for one."""
    return run.mode == Mode.LOOP and not is_chat(run)


def work_in(run: LessonRun, teams: Sequence[Team]) -> list[TeamWork]:
    demonstration = published_demonstration(run) if run.mode == Mode.JUDGE else None
    work = {team.pk: TeamWork(team, run, demonstration=demonstration) for team in teams}
    own = {"submission__run": run, "submission__team__in": teams}

    versions = {}
    prompts = PromptVersion.objects.filter(**own).select_related("answer", "submission")
    for prompt in prompts.prefetch_related("reviews").order_by("pk"):
        prompt.team, prompt.submission.run = work[prompt.team_id].team, run
        versions[prompt.pk] = _version(prompt)
        work[prompt.team_id].versions.append(versions[prompt.pk])

    if run.lesson.verdicts and any(hasattr(version.prompt, "answer") for version in versions.values()):
        _add_judgments(run, versions, Judgment.objects.filter(**own))
    # In the other modes, closing lines come only after marks.
    if run.mode in {Mode.RETRACE, Mode.JUDGE} or any(version.judged_count for version in versions.values()):
        for reflection in Reflection.objects.filter(**own).select_related("submission").order_by("pk"):
            work[reflection.submission.team_id].reflections.append(reflection)
    if run.mode == Mode.RETRACE:
        _add_looking_back(run, work, SelfTagging.objects.filter(**own))
    if run.mode == Mode.PEER:
        _add_peer_returns(run, work, versions)
    return list(work.values())


def place_in_line(team: Team) -> int | None:
    teams = [waiting for _prompt, waiting in waiting_line(team.classroom_id)]
    return teams.index(team.pk) + 1 if team.pk in teams else None


def waiting_line(classroom_id: int) -> list[tuple[int, int]]:
    """The ids of each prompt that waits for the teacher, and of its team. The longest wait is first."""
    return fetch(
        "SELECT prompt.id, team_id FROM classroom_promptversion prompt"
        " JOIN classroom_team team ON team.id = team_id"
        " WHERE team.classroom_id = %s AND prompt.status = %s ORDER BY prompt.id",
        classroom_id,
        Status.PENDING.value,
    )


def _version(prompt: PromptVersion) -> Version:
    texts = prompt.answer.options if hasattr(prompt, "answer") else []
    return Version(prompt, [Option(number, text) for number, text in enumerate(texts, start=1)])


def _add_judgments(run: LessonRun, versions: dict[int, Version], judgments: QuerySet[Judgment]) -> None:
    verdicts = {phrase.ko: phrase for phrase in run.lesson.verdict_phrases}
    by_answer = {v.prompt.answer.pk: v.options for v in versions.values() if hasattr(v.prompt, "answer")}
    for judgment in judgments.filter(answer__in=by_answer).order_by("pk"):
        options = by_answer[judgment.answer_id]
        # A redacted answer has lost its options, but the team's judgments of them remain.
        options += [Option(number, "") for number in range(len(options) + 1, judgment.option + 1)]
        options[judgment.option - 1].judgments.append(judgment)
        options[judgment.option - 1].verdict = verdicts[judgment.verdict]


def _add_looking_back(run: LessonRun, work: dict[int, TeamWork], taggings: QuerySet[SelfTagging]) -> None:
    newest = {row.prompt_id: row for row in taggings.select_related("submission__run__lesson").order_by("pk")}
    for prompt in prompts_looked_back_at(run).filter(team__in=work):
        version = _version(prompt)
        version.tagging = newest.get(prompt.pk)
        work[prompt.team_id].looked_back_at.append(version)


def _add_peer_returns(run: LessonRun, work: dict[int, TeamWork], versions: dict[int, Version]) -> None:
    rows = PeerReturn.objects.filter(submission__run=run).order_by("pk")
    for row in rows.select_related("prompt__team", "submission__team", "submission__run__lesson"):
        if row.submission.team_id in work:
            work[row.submission.team_id].dealt.append(row)
        if row.returned_at and not row.is_held and row.prompt_id in versions:
            versions[row.prompt_id].peer_returns.append(row)
