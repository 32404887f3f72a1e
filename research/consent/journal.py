"""How the journal names a study and a learner, so that a restored database can find them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from classroom.models import Learner, Study
from core import journal
from core.journal import JournalEntry, Kind, fingerprint
from research.consent.models import Consent, Erasure


def note_decision(consent: Consent) -> None:
    subject, day = _subject(consent.study, consent.learner), consent.decided_on.isoformat()
    status = str(consent.status)
    journal.record(Kind.CONSENT, at=consent.recorded_at, **subject, status=status, decided_on=day)


def note_erasure(erasure: Erasure, *, at: datetime | None = None) -> None:
    subject = _subject(erasure.study, erasure.learner)
    journal.record(Kind.ERASURE, at=at, **subject, rule=str(erasure.team_rule))


def note_merge(kept: Learner, duplicate: Learner, **_signal: Any) -> None:
    """Journal the merge, so that later entries can also name the duplicate, which a backup still has."""
    journal.record(Kind.MERGE, kept=kept.pk, row=duplicate.pk, mark=_mark(duplicate))


def learners_named_by(entry: JournalEntry) -> list[Learner]:
    """One pupil, who in a database from before a merge is several learners."""
    classmates = Learner.objects.filter(classroom=entry.data["classroom"]).select_related("classroom")
    return [
        each
        for each in classmates
        if _mark(each) == entry.data["learner"] or [each.pk, _mark(each)] in entry.data["merged"]
    ]


def _subject(study: Study, learner: Learner | None) -> dict[str, Any]:
    return {
        "row": study.pk,
        "mark": fingerprint(study.created_at),
        "classroom": learner.classroom_id if learner else None,
        "learner": _mark(learner) if learner else None,
        "merged": list(_merged_into(learner.pk)) if learner else [],
    }


def _merged_into(learner: int) -> Iterator[list[Any]]:
    """The id and mark of each learner merged into this one. A restore does not replay merges."""
    for merge in JournalEntry.objects.filter(kind=Kind.MERGE, data__kept=learner):
        yield [merge.data["row"], merge.data["mark"]]
        yield from _merged_into(merge.data["row"])


def _mark(learner: Learner) -> str:
    return fingerprint(learner.classroom.created_at, learner.code)
