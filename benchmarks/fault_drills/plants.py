"""A breach for each check, made behind the product's back, to show that the checks can fail."""

from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.fault_drills.lesson import Lesson
from classroom.gate.live import notify_team
from classroom.gate.triggers import drop_triggers, install_triggers
from classroom.models import Answer, Review
from core.jobs import Lane, enqueue


def answer_again(lesson: Lesson) -> None:
    answer = _an_answer(lesson)
    with transaction.atomic():
        Answer.objects.filter(pk=answer.pk).update(text="reply-0", options=["reply-0"])
        notify_team(answer.prompt.team)


def break_the_rest(lesson: Lesson) -> None:
    change_without_notice(lesson)
    lose_a_decision(lesson)
    strand_a_job()
    rewrite_an_event(lesson)
    corrupt_an_index()


def change_without_notice(lesson: Lesson) -> None:
    Answer.objects.filter(pk=_an_answer(lesson).pk).update(text="reply-00")


def lose_a_decision(lesson: Lesson) -> None:
    Review.objects.filter(prompt=min(lesson.witnessed.decisions)).delete()


def strand_a_job() -> None:
    enqueue("planted", Lane.GATE, {}, not_before=timezone.now() + timedelta(days=1))


@transaction.atomic
def rewrite_an_event(lesson: Lesson) -> None:
    drop_triggers()
    lesson.classroom.events.filter(serial=2).update(actor="user:0")
    install_triggers()


def corrupt_an_index() -> None:
    """The catalogue is told that an index holds one column, while its pages hold another."""
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE planted (a integer, b integer)")
        cursor.execute("INSERT INTO planted VALUES (1, 2)")
        cursor.execute("CREATE INDEX planted_a ON planted (a)")
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA writable_schema = ON")
            cursor.execute(
                "UPDATE sqlite_schema SET sql = replace(sql, '(a)', '(b)') WHERE name = 'planted_a'"
            )
        else:
            cursor.execute("UPDATE pg_index SET indkey = '2' WHERE indexrelid = 'planted_a'::regclass")
    connection.close()  # The next one reads the catalogue afresh.


def _an_answer(lesson: Lesson) -> Answer:
    return Answer.objects.filter(run__classroom=lesson.classroom, status="ready").earliest("pk")
