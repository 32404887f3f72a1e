from collections.abc import Collection, Iterator

from django.db import transaction
from django.utils.translation import gettext as _
from rapidfuzz.distance import Levenshtein

from classroom import events
from classroom.events import Actor, Kind, learner_in_log
from classroom.gate.actions.answers import request_answer
from classroom.gate.live import notify_team
from classroom.gate.passed_names import has_only_passed_names
from classroom.lessons.actions.runs import begin_work
from classroom.lessons.selectors.runs import is_chat
from classroom.lessons.selectors.work import MAX_MESSAGES, has_used_its_question, meets_the_gate, waiting_line
from classroom.models import Answer, LessonRun, Mode, PromptVersion, Submission, Team
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.context import context_of_message
from classroom.safety.screening import screen_text
from classroom.safety.selectors import teams_that_called_for_help
from core.database.rows import one_or_none
from core.errors import Conflict, Refusal
from core.text.typed import accept_text

MAX_PROMPT_LENGTH = 4000

Status = PromptVersion.Status


def submit_prompt(
    team: Team,
    run: LessonRun,
    text: str,
    *,
    request_key: str = "",
    ticked: Collection[int] = (),
    is_question: bool = False,
) -> PromptVersion:
    """Store the team's next version. `ticked` numbers the self-check lines that it ticked, from 1."""
    if is_question and not run.lesson.takes_questions:
        raise Refusal(_("That is not part of this lesson."))
    if_empty = _("Write something first.") if is_chat(run) else _("Write your prompt first.")
    text = accept_text(text, limit=MAX_PROMPT_LENGTH, if_empty=if_empty)
    lines = [] if is_question else run.lesson.self_checks
    prompt = PromptVersion(
        team=team,
        text=text,
        is_question=is_question,
        self_check=[number in ticked for number, _line in enumerate(lines, start=1)],
        request_key=accept_text(request_key, limit=64),
    )
    prompt.take(screen_text(text, context_of_message(team, run)))
    return _store_prompt(prompt, run, is_cleared=prompt.is_clear or has_only_passed_names(prompt, run))


@transaction.atomic
def _store_prompt(prompt: PromptVersion, run: LessonRun, *, is_cleared: bool) -> PromptVersion:
    team = prompt.team
    events.lock(team.classroom)
    if prompt.request_key and (repeated := one_or_none(team.prompts.filter(request_key=prompt.request_key))):
        return repeated
    prompt.submission = submission = begin_work(team, run)
    _check_turn(team, submission, run)
    earlier = list(submission.prompts.order_by("number"))
    for held in (each for each in earlier if each.status == Status.HELD):
        if prompt.is_question and not held.is_question:  # It would take her draft off the teacher's desk.
            raise Conflict(_("Your teacher is still reading your draft."))
        withdraw_prompt(held, by=team)

    prompt.number = earlier[-1].number + 1 if earlier else 1
    drafts = [each for each in earlier if not each.is_question]
    if drafts and drafts[-1].text and not prompt.is_question:
        prompt.edit_distance = Levenshtein.distance(drafts[-1].text, prompt.text)
    has_called_for_help = team.pk in teams_that_called_for_help(run)
    # Where no gate stands before the model or another team, only what screening has cleared goes on.
    if meets_the_gate(run, _written_before(prompt), has_called_for_help=has_called_for_help):
        prompt.save()
    elif (has_called_for_help or not is_cleared) and run.mode != Mode.TRANSFER:
        prompt.status = Status.HELD
        prompt.save()
    else:
        _send_on(prompt, run)
    events.record(
        team.classroom,
        Kind.PROMPT_SUBMITTED,
        team,
        run=run.pk,
        prompt=prompt.pk,
        version=prompt.number,
        status=prompt.status,
        edit_distance=prompt.edit_distance,
        self_check=prompt.self_check,
        personal_data=prompt.personal_data,
        digest=prompt.digest,
        **learner_in_log(team),
    )
    act_on_screening(prompt)
    notify_team(team)
    return prompt


@transaction.atomic
def release_prompt(prompt: PromptVersion, *, by: Actor) -> None:
    """Let a held prompt go on, exactly as the team wrote it."""
    classroom = events.lock(prompt.team.classroom)
    prompt.refresh_from_db()
    if prompt.status != Status.HELD:
        raise Conflict(_("This prompt is no longer waiting for a decision."))
    _send_on(prompt, prompt.submission.run)
    events.record(classroom, Kind.PROMPT_RELEASED, by, prompt=prompt.pk)
    notify_team(prompt.team)


@transaction.atomic
def keep_back_prompt(prompt: PromptVersion, *, by: Actor) -> None:
    """End a hold without sending the prompt on. The team may write another."""
    events.lock(prompt.team.classroom)
    prompt.refresh_from_db()
    if prompt.status != Status.HELD:
        raise Conflict(_("This prompt is no longer waiting for a decision."))
    withdraw_prompt(prompt, by=by)
    notify_team(prompt.team)


def withdraw_prompt(prompt: PromptVersion, *, by: Actor) -> None:
    """Part of a transaction that replaces, keeps back or erases a waiting prompt."""
    prompt.status = Status.WITHDRAWN
    prompt.save(update_fields=["status"])
    events.record(prompt.team.classroom, Kind.PROMPT_WITHDRAWN, by, prompt=prompt.pk)


def _check_turn(team: Team, submission: Submission, run: LessonRun) -> None:
    if run.mode == Mode.RETRACE:
        raise Refusal(_("That is not part of this lesson."))
    if any(waiting == team.pk for _prompt, waiting in waiting_line(team.classroom_id)):
        raise Conflict(_("You already have a prompt waiting for the teacher."))
    if run.takes_turns:
        if submission.prompts.filter(answer__status=Answer.Status.WAITING, redacted_at=None).exists():
            raise Conflict(_("Wait for the AI's answer first."))
        if submission.prompts.count() >= MAX_MESSAGES:
            raise Conflict(
                _("You have sent all %(limit)d messages of this lesson.") % {"limit": MAX_MESSAGES}
            )
    if run.mode == Mode.JUDGE and has_used_its_question(submission.prompts.select_related("answer")):
        raise Conflict(_("Your team has already asked its one question."))


def _written_before(prompt: PromptVersion) -> Iterator[PromptVersion]:
    """Lazily, since most gates do not ask."""
    yield from prompt.wordings().only("status", "team")


def _send_on(prompt: PromptVersion, run: LessonRun) -> None:
    if run.mode in {Mode.JUDGE, Mode.LOOP}:
        prompt.status, prompt.sent_text = Status.SENT, prompt.text
    else:
        prompt.status = Status.STORED
    prompt.save()
    if prompt.status == Status.SENT:
        request_answer(prompt)
