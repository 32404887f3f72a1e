"""A study's fidelity as plain data, which the dashboard, the API and the export all show."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from classroom.models import Classroom, Condition, Study
from research.fidelity.checks import CHECKS, Check
from research.fidelity.measures import measure
from research.fidelity.records import Record, Records, StudyReader


@dataclass(frozen=True)
class Scope:
    """A part of a study. `lesson` is a lesson's number; both days are included, in the classroom's zone."""

    arm: str | None = None
    classroom: int | None = None
    lesson: int | None = None
    since: date | None = None
    until: date | None = None

    def covers(self, classroom: Classroom) -> bool:
        return self.arm in {None, classroom.condition} and self.classroom in {None, classroom.pk}

    def holds(self, record: Record) -> bool:
        return (
            self.covers(record.classroom)
            and self.lesson in {None, record.run and record.run.lesson.number}
            and (self.since is None or self.since <= record.day)
            and (self.until is None or record.day <= self.until)
        )


WHOLE_STUDY = Scope()


def fidelity(study: Study, scope: Scope = WHOLE_STUDY) -> dict[str, Any]:
    """The measures of the whole scope, then the same for each arm, classroom, lesson and day in it."""
    reader = StudyReader(study)
    records = reader.read().by(scope.holds)[True]
    classrooms = [classroom for classroom in reader.classrooms.values() if scope.covers(classroom)]
    lessons = {(run.lesson.course_id, run.lesson.number): run.lesson for run in reader.runs.values()}
    by_arm = records.by(lambda record: record.classroom.condition)
    by_classroom = records.by(lambda record: record.classroom)
    by_lesson = records.by(lambda each: each.run and (each.run.lesson.course_id, each.run.lesson.number))
    by_day = records.by(lambda record: (record.day, record.classroom.condition))
    return {
        "study": study.pk,
        "name": study.name,
        **_report(records),
        "expected": {
            key: {"title": str(check.label), "value": str(check.expected), "if_missed": str(check.meaning)}
            for key, check in CHECKS.items()
        },
        "by_arm": [
            {"arm": arm, **_report(by_arm[arm])}
            for arm in Condition.values
            if any(classroom.condition == arm for classroom in classrooms)
        ],
        "by_classroom": [
            {"classroom": each.pk, "name": each.name, "arm": each.condition, **_report(by_classroom[each])}
            for each in classrooms
        ],
        "by_lesson": [
            {
                "course": str(lesson.course),
                "lesson": lesson.number,
                "title": str(lesson.title),
                **_report(by_lesson[key]),
            }
            for key, lesson in sorted(lessons.items())
            if key in by_lesson
        ],
        "by_day": [
            {"day": day.isoformat(), "arm": arm, **_report(by_day[day, arm])} for day, arm in sorted(by_day)
        ],
    }


def hidden_misses(report: dict[str, Any]) -> list[tuple[Check, list[str]]]:
    """The checks that the pooled figures meet but some classrooms miss, with those classrooms' names."""
    return [
        (check, names)
        for key, check in CHECKS.items()
        if key not in report["misses"]
        and (names := [each["name"] for each in report["by_classroom"] if key in each["misses"]])
    ]


def offenders(study: Study, check: Check, scope: Scope = WHOLE_STUDY) -> list[Record]:
    """The records that count against a check, newest first."""
    records = StudyReader(study).read().by(scope.holds)[True]
    return sorted(check.offenders(records), key=lambda record: (record.time, record.pk), reverse=True)


def misses_since(study: Study, day: date) -> list[Check]:
    """What any one classroom has missed lately. Pooling them would let a good one hide a bad one."""
    recent = StudyReader(study).read().by(Scope(since=day).holds)[True]
    missed = {key for each in recent.by(lambda it: it.classroom).values() for key in _report(each)["misses"]}
    return [check for key, check in CHECKS.items() if key in missed]


def _report(records: Records) -> dict[str, Any]:
    measures = measure(records)
    status = {key: check.status(records, measures) for key, check in CHECKS.items()}
    return {**measures, "status": status, "misses": [key for key in status if status[key] == "missed"]}
