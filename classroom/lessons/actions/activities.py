"""What a team writes besides prompts. Sending the same thing again stores nothing new."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Kind
from classroom.gate.actions.reasons import MAX_REASON_LENGTH, accept_reason, accept_tags
from classroom.gate.live import notify_team
from classroom.lessons.actions.runs import begin_work
from classroom.lessons.selectors.work import prompts_looked_back_at, work_of
from classroom.models import Answer, Judgment, LessonRun, PromptVersion, Reflection, SelfTagging, Team
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.context import context_of, context_of_row
from classroom.safety.screening import screen_text
from core.errors import Conflict, Refusal
from core.text.typed import accept_text


def judge_option(team: Team, answer: Answer, option: int, *, verdict: str, reason: str) -> Judgment:
    if verdict not in [phrase.ko for phrase in answer.run.lesson.verdict_phrases]:
        raise Refusal(_("Choose a mark for this answer."))
    judgment = Judgment(answer=answer, option=option, verdict=verdict, reason=accept_reason(reason))
    judgment.take(screen_text(judgment.reason, context_of_row(judgment)))
    with transaction.atomic():
        judgment.submission = begin_work(team, answer.run)
        answer.refresh_from_db()
        is_own = answer.prompt is not None and answer.prompt.team_id == team.pk
        if not (is_own and answer.is_readable and 1 <= option <= len(answer.options)):
            raise Conflict(_("That answer is not on your screen."))
        standing = judgment.wordings().order_by("pk").last()
        if standing and (standing.verdict, standing.reason) == (verdict, judgment.reason):
            return standing
        judgment.save()
        events.record(
            team.classroom,
            Kind.OPTION_JUDGED,
            team,
            judgment=judgment.pk,
            verdict=verdict,
            digest=judgment.digest,
        )
        act_on_screening(judgment)
        notify_team(team)
    return judgment


def write_reflection(team: Team, run: LessonRun, text: str) -> Reflection:
    """Store the team's closing reflection: a comparison, a final choice or a retrace, by lesson mode."""
    text = accept_text(text, limit=MAX_REASON_LENGTH, if_empty=_("Write something first.")).strip()
    reflection = Reflection(text=text)
    reflection.take(screen_text(text, context_of(run.lesson)))
    with transaction.atomic():
        reflection.submission = begin_work(team, run)
        work = work_of(team, run)
        if work.reflection_subject is None:
            raise Conflict(_("It is not time for that yet."))
        if work.reflection and work.reflection.text == text:
            return work.reflection
        reflection.subject = work.reflection_subject
        reflection.save()
        events.record(
            team.classroom, Kind.REFLECTION_WRITTEN, team, reflection=reflection.pk, digest=reflection.digest
        )
        act_on_screening(reflection)
        notify_team(team)
    return reflection


@transaction.atomic
def tag_own_prompt(team: Team, run: LessonRun, prompt: PromptVersion, tags: Iterable[str]) -> SelfTagging:
    submission = begin_work(team, run)
    if not prompts_looked_back_at(run).filter(team=team, pk=prompt.pk).exists():
        raise Refusal(_("That is not part of this lesson."))
    tags = accept_tags(tags, run.lesson, required=False)

    standing = submission.self_taggings.filter(prompt=prompt).order_by("pk").last()
    if standing and standing.tags == tags:
        return standing
    tagging = submission.self_taggings.create(prompt=prompt, tags=tags)
    events.record(
        team.classroom, Kind.PROMPT_SELF_TAGGED, team, prompt=prompt.pk, tagging=tagging.pk, tags=tags
    )
    notify_team(team)
    return tagging
