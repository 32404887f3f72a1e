"""A lesson as the context of screening. Nothing is looked up until screening has found something."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django.db.models import Q, QuerySet

from classroom.labelling import Context
from classroom.lessons.selectors.runs import current_run, open_run
from classroom.models import (
    Answer,
    Classroom,
    Demonstration,
    Judgment,
    Lesson,
    LessonRun,
    PeerReturn,
    PromptVersion,
    Reflection,
    Review,
    Screened,
    Style,
    Team,
)

# Of about 1,000 characters each. It bounds the time that a lesson with a whole textbook adds.
MOST_CHUNKS = 300


def context_of(
    lesson: Lesson, documents: QuerySet[Any] | None = None, replies: Iterable[str] = ()
) -> Context:
    """An unsaved lesson needs its `documents` given."""
    return Context(_texts_of(lesson, documents), replies)


def context_of_message(team: Team, run: LessonRun) -> Context:
    return context_of(run.lesson, replies=_last_reply(team.prompts, run))


def context_of_draft(writer: Team | Classroom) -> Context:
    """The lesson on a team's screen, or on a classroom's desk."""

    def lesson() -> Iterator[str]:
        if run := current_run(writer) if isinstance(writer, Team) else open_run(writer):
            yield from _texts_of(run.lesson)

    def replies() -> Iterator[str]:
        if isinstance(writer, Team) and (run := current_run(writer)):
            yield from _last_reply(writer.prompts, run)

    return Context(lesson(), replies())


def context_of_row(row: Screened) -> Context:
    """As it was when the text was written."""
    match row:
        case PromptVersion():
            run = row.submission.run
            return context_of(run.lesson, replies=_last_reply(row.team.prompts.filter(pk__lt=row.pk), run))
        case Judgment():
            return context_of(row.answer.run.lesson, replies=_if_quotable(row.answer))
        case Reflection() | PeerReturn():
            return context_of(row.submission.run.lesson)
        case Review():
            return context_of(row.prompt.submission.run.lesson)
        case Answer() | Demonstration():
            return context_of(row.run.lesson)
    return Context()


def _texts_of(lesson: Lesson, documents: QuerySet[Any] | None = None) -> Iterator[str]:
    """Not its instructions, which pupils never see."""
    yield from (lesson.title_ko, lesson.title_en, lesson.task_ko, lesson.task_en, lesson.role)
    yield from (lesson.control_task_ko, lesson.control_task_en, *chain.from_iterable(lesson.rubric))
    if documents is not None:
        yield from _chunks_of(documents)
    elif lesson.uses_documents:
        yield from _chunks_of(lesson.documents.all())


def _chunks_of(chosen: QuerySet[Any]) -> Iterator[str]:
    """A replaced document is read in its newest version, and a duplicate in its original."""
    documents = chosen.model._default_manager
    ids: set[int] = set()
    while new := set(chosen.values_list("pk", flat=True)) - ids:
        ids |= new
        chosen = documents.filter(Q(replaces__in=new) | Q(duplicates__in=new))
    ready = documents.filter(pk__in=ids, status="ready").order_by("pk", "chunks__position")
    yield from filter(None, ready.values_list("chunks__text", flat=True)[:MOST_CHUNKS])


def _last_reply(prompts: Any, run: LessonRun) -> Iterator[str]:
    if run.lesson.style == Style.PROMPT_ONLY:  # Each prompt stands alone.
        return
    answers = Answer.objects.filter(prompt__in=prompts.all(), run__in=run.of_all_versions())
    if last := answers.filter(status=Answer.Status.READY).select_related("prompt").order_by("pk").last():
        yield from _if_quotable(last)


def _if_quotable(answer: Answer) -> Iterator[str]:
    """Not an answer that pupils could not read, or one that may repeat a flagged message."""
    if not answer.is_left_out_of_print:
        yield answer.text
