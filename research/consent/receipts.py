"""What an erasure will remove, what it removed, and which copies were out of its reach."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.apps import apps
from django.db import connection
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import Delivery, PipelineTrace, Provider, Purpose
from core.journal.backup_register import copies_since
from research.consent.models import Erasure
from research.consent.scope import LABELS, Scope
from research.export.models import Archive


class Section(NamedTuple):
    title: str
    note: str
    lines: list[str]


def preview(scope: Scope) -> dict[str, Any]:
    counts = {model._meta.label: rows.count() for model, rows in scope.remaining().items()}
    return {"texts": counts, "unattributed": 0, "presumed": scope.presumed, "repeats": len(scope.repeats)}


def write(erasure: Erasure, scope: Scope, *, is_file_clean: bool, clean_copies: set[str]) -> dict[str, Any]:
    since = scope.first_written()
    sent = (
        scope.model_calls().exclude(provider=Provider.NULL).values("provider", "requested_model", "purpose")
    )
    traces = scope.rows[PipelineTrace].filter(delivery=Delivery.SENT).order_by("pk")
    return {
        "texts": {
            model._meta.label: rows.filter(redacted_at__gte=erasure.requested_at).count()
            for model, rows in scope.rows.items()
        },
        "unattributed": 0,  # An earlier release left the texts of teams with no members, and counted them.
        "database": connection.vendor,
        "database_file_clean": is_file_clean,
        "backups": [name for name in copies_since(since) if name not in clean_copies] if since else [],
        "exports": _exports_since(erasure, since) if since else [],
        "langfuse_traces": [uuid.hex for uuid in traces.values_list("uuid", flat=True)],
        "provider_calls": list(
            sent.annotate(calls=Count("pk")).order_by("provider", "requested_model", "purpose")
        ),
    }


def _exports_since(erasure: Erasure, since: datetime) -> list[dict[str, Any]]:
    archives = erasure.study.archives.filter(created_at__gte=since).exclude(sha256="").order_by("pk")
    return [
        {
            "file": archive.file_name,
            "made_at": timezone.localtime(archive.created_at).isoformat(" ", "minutes"),
            "sha256": archive.sha256,
            "copies": archive.downloads.count() + (archive.status == Archive.Status.SAVED),
        }
        for archive in archives
    ]


def preview_in_words(found: dict[str, Any]) -> list[Section]:
    note = _(
        "Their copies in the ledger, traces and jobs go too, and so do stored export archives that hold them."
        " Counts, decisions, right and wrong marks, ratings and the event log stay."
    )
    sections = [Section(_("What will be erased"), note, _counts(found))]
    if count := found["presumed"]:
        why = _(
            "Nobody recorded who was in the team when these were written, so they are erased with the rest."
        )
        line = _("Texts of teams with no members: %(count)d") % {"count": count}
        sections.append(Section(_("Texts that may be hers"), why, [line]))
    if count := found["repeats"]:
        why = _(
            "Her team wrote these after she had left it, but kept her words in them. They are erased too."
        )
        line = _("Later texts: %(count)d") % {"count": count}
        sections.append(Section(_("Texts that repeat her words"), why, [line]))
    return sections


def receipt_in_words(receipt: dict[str, Any]) -> list[Section]:
    calls = [
        f"{Provider(each['provider']).label} · {each['requested_model']} · {Purpose(each['purpose']).label}:"
        f" {each['calls']}"
        for each in receipt["provider_calls"]
    ]
    return [
        Section(_("Erased"), _about_the_file(receipt), _counts(receipt)),
        *_unattributed(receipt),
        Section(
            _("Backups that may still hold the text"),
            _(
                "These were made after the first of the text was written. A bare name is in"
                " TUTORGATE_HOME/backups, and a path is where the backup command wrote an archive."
                " Delete them, and any copy kept elsewhere. Restoring one in this data folder erases the"
                " text again, but restoring it anywhere else brings the text back."
            ),
            receipt["backups"],
        ),
        Section(
            _("Earlier exports"),
            _(
                "Stored archives that held the text were deleted. Copies that were downloaded, or written to"
                " a file by a command, may still hold the text: delete them and export again."
            ),
            [
                _("%(file)s, made %(made_at)s. Copies handed out: %(copies)d") % each
                for each in receipt["exports"]
            ],
        ),
        Section(
            _("Traces that Langfuse still holds"),
            _(
                "Delete these ids in Langfuse. They can hold feedback and teachers' comments, but not the"
                " questions that pupils asked the library."
            ),
            receipt["langfuse_traces"],
        ),
        Section(
            _("Calls that were sent to a provider"),
            _("TutorGate cannot erase what a provider received. Its terms say how long it keeps that."),
            calls,
        ),
    ]


def _counts(found: dict[str, Any]) -> list[str]:
    return [f"{LABELS[apps.get_model(table)]}: {count}" for table, count in found["texts"].items() if count]


def _unattributed(found: dict[str, Any]) -> Iterator[Section]:
    if count := found["unattributed"]:
        note = _(
            "Nobody recorded who was in the team when these were written. They stay out of exports."
            " If this learner wrote them, the teacher can erase them one by one from the live desk."
        )
        yield Section(
            _("Not erased"), note, [_("Texts of teams with no members: %(count)d") % {"count": count}]
        )


def _about_the_file(receipt: dict[str, Any]) -> str:
    if receipt["database_file_clean"]:
        return _("The database file was rewritten and its write-ahead log emptied.")
    if receipt["database"] == "sqlite":
        return _("The database file could not be rewritten, so it may hold remnants. Run the erasure again.")
    return _(
        "PostgreSQL keeps old row versions and write-ahead logs. Ask its administrator to run VACUUM FULL"
        " and to expire its archives and dumps."
    )


def as_text(sections: list[Section]) -> str:
    return "\n\n".join(
        "\n".join([title, note, *(f"- {line}" for line in lines or [_("None")])])
        for title, note, lines in sections
    )
