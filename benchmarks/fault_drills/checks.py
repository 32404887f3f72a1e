"""What must hold once a lesson has come to rest. Each check yields a sentence for each breach."""

from collections import Counter
from collections.abc import Callable, Iterator

from django.db import DatabaseError, connection
from django.db.models import Count, QuerySet

from benchmarks.fault_drills import screens
from benchmarks.fault_drills.lesson import Lesson
from classroom.events import Kind, first_broken_link
from classroom.gate.actions.answers import ANSWER_JOB
from classroom.models import Answer, PromptVersion, Review
from core.jobs.models import Job

_POSTGRESQL_CHECKS = (
    """SELECT bt_index_check(c.oid, heapallindexed => true) FROM pg_class c JOIN pg_am am ON am.oid = c.relam
       WHERE am.amname = 'btree' AND c.relnamespace = 'public'::regnamespace""",
    """SELECT msg FROM pg_class c, verify_heapam(c.oid)
       WHERE c.relkind = 'r' AND c.relnamespace = 'public'::regnamespace""",
)


def lost_writes(lesson: Lesson) -> Iterator[str]:
    texts = set(_prompts(lesson).values_list("text", flat=True))
    for text in set(lesson.witnessed.prompts) - texts:
        yield f"The acknowledged prompt {text!r} is not stored."
    decisions = Review.objects.filter(prompt__in=_prompts(lesson)).values_list("prompt", "decision")
    for prompt, decision in lesson.witnessed.decisions.items() - set(decisions):
        yield f"The acknowledged decision to {decision} prompt {prompt} is not stored."
    kept = {version.answer for versions in screens.stored(lesson.classroom).values() for version in versions}
    for (team, number), shown in lesson.witnessed.answers.items():
        if not shown & kept:
            yield f"The answer that team {team} saw to version {number} is not stored."


def repeats(lesson: Lesson) -> Iterator[str]:
    for (team, number), shown in lesson.witnessed.answers.items():
        if len(replies := " ".join(sorted(shown)).split()) > 1:
            yield f"Team {team}'s version {number} was answered with {' and '.join(replies)}."
    for row in _prompts(lesson).values("text").annotate(times=Count("pk")).filter(times__gt=1):
        yield f"The prompt {row['text']!r} is stored {row['times']} times."


def stuck_jobs(lesson: Lesson) -> Iterator[str]:
    # An answer that fails says so, and has a button to try again. Any other failed job is work left undone.
    for job in Job.objects.exclude(status="done").exclude(status="failed", name=ANSWER_JOB):
        yield f"The job {job} is {job.status} after {job.claims} claims."
    for prompt in _prompts(lesson).filter(status="pending"):
        yield f"Prompt {prompt.pk} still waits."
    for prompt in _prompts(lesson).filter(status="passed").exclude(answer__status="ready"):
        yield f"Prompt {prompt.pk} was passed and has no answer."


def damage(_lesson: Lesson) -> Iterator[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            queries = ("PRAGMA integrity_check", "PRAGMA foreign_key_check")
        else:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS amcheck")
            queries = _POSTGRESQL_CHECKS
        for query in queries:
            try:
                cursor.execute(query)
                yield from (str(row) for row in cursor.fetchall() if row[0] not in {"ok", "", None})
            except DatabaseError as error:
                yield str(error)


def broken_chain(lesson: Lesson) -> Iterator[str]:
    """The chain must be whole, and have exactly one event for each prompt, decision and answer."""
    if event := first_broken_link(lesson.classroom):
        yield f"The chain breaks at event {event.serial}."
    for kind, key, rows in (
        (Kind.PROMPT_SUBMITTED, "prompt", _prompts(lesson)),
        (Kind.REVIEW_DECIDED, "review", Review.objects.filter(prompt__in=_prompts(lesson))),
        (Kind.PROMPT_PASSED, "prompt", _prompts(lesson).filter(status="passed")),
        (Kind.ANSWER_RECORDED, "answer", Answer.objects.filter(prompt__in=_prompts(lesson), status="ready")),
    ):
        logged = Counter(event.data[key] for event in lesson.classroom.events.filter(kind=kind))
        if logged != Counter(rows.values_list("pk", flat=True)):
            yield f"The {kind} events do not match the stored rows one to one."


def _prompts(lesson: Lesson) -> QuerySet[PromptVersion]:
    return PromptVersion.objects.filter(team__classroom=lesson.classroom)


CHECKS: dict[str, Callable[[Lesson], Iterator[str]]] = {
    "lost": lost_writes,
    "twice": repeats,
    "stuck": stuck_jobs,
    "integrity": damage,
    "chain": broken_chain,
}
