"""Whether a classroom's event log is what was written, and still describes the stored texts."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _

from agents.assistant.actions.conversations import Kind as LibraryKind
from agents.models import Turn
from classroom.events import Kind, first_broken_link
from classroom.models import (
    AlertNote,
    Answer,
    Classroom,
    Demonstration,
    Event,
    Judgment,
    PeerReturn,
    PromptVersion,
    Redactable,
    Reflection,
    Review,
)
from core.database.snapshot import snapshot
from core.errors import Refusal
from research.outcomes.events import Kind as TestKind
from research.outcomes.models import TestAnswer

MANIFEST = "manifest.json"
MANIFEST_LIMIT = 10_000_000


class Head(NamedTuple):
    """A chain's last event. Its hash vouches for every event before it."""

    classroom_id: int
    classroom: str
    serial: int
    hash: str


class Fault(NamedTuple):
    serial: int
    problem: str
    message: str


class Verdict(NamedTuple):
    head: Head
    fault: Fault | None


class Digested(NamedTuple):
    """Where an event's digest comes from: the model, the event's key for the row id, and the attribute."""

    model: type[Redactable]
    key: str
    attribute: str = "digest"


DIGESTED: dict[str, Digested] = {
    Kind.PROMPT_SUBMITTED: Digested(PromptVersion, "prompt"),
    Kind.REVIEW_DECIDED: Digested(Review, "review"),
    Kind.ANSWER_RECORDED: Digested(Answer, "answer"),
    Kind.DEMONSTRATION_ASKED: Digested(Demonstration, "demonstration"),
    Kind.OPTION_JUDGED: Digested(Judgment, "judgment"),
    Kind.REFLECTION_WRITTEN: Digested(Reflection, "reflection"),
    Kind.PEER_RETURNED: Digested(PeerReturn, "peer_return"),
    Kind.DISTRESS_ALERT_NOTED: Digested(AlertNote, "note"),
    LibraryKind.LIBRARY_ASKED: Digested(Turn, "turn"),
    LibraryKind.LIBRARY_ANSWERED: Digested(Turn, "turn", "answer_digest"),
    TestKind.TEST_ANSWERED: Digested(TestAnswer, "test_answer"),
}


def verify(
    classrooms: Sequence[Classroom] | None = None, against: Sequence[Head] | None = None
) -> list[Verdict]:
    """Check some classrooms or, given none, all of them and that none in `against` has disappeared."""
    earlier = {head.classroom_id: head for head in against or ()}
    with snapshot():
        chosen = Classroom.objects.order_by("pk") if classrooms is None else classrooms
        verdicts = [Verdict(head_of(each), first_fault(each, earlier.get(each.pk))) for each in chosen]
    checked = {verdict.head.classroom_id for verdict in verdicts}
    if classrooms is None:
        gone = Fault(1, "classroom_missing", _("The classroom is in the export but not in this database."))
        verdicts += [
            Verdict(head._replace(serial=0, hash=""), gone)
            for pk, head in earlier.items()
            if pk not in checked
        ]
    elif against is not None and checked.isdisjoint(earlier):
        raise Refusal(_("That export holds none of these classrooms."))
    return verdicts


def head_of(classroom: Classroom) -> Head:
    serial, last_hash = classroom.events.order_by("-serial").values_list("serial", "hash").first() or (0, "")
    return Head(classroom.pk, classroom.name, serial, last_hash)


def first_fault(classroom: Classroom, earlier: Head | None = None) -> Fault | None:
    """The log's first fault. Only `earlier`, a head kept elsewhere, reveals truncation or rehashing."""
    faults = [*_broken_link(classroom), *_changed_texts(classroom), *_departure(classroom, earlier)]
    return min(faults, key=lambda fault: fault.serial, default=None)


def heads_in(archive: Path) -> list[Head]:
    try:
        with ZipFile(archive) as bundle, bundle.open(MANIFEST) as manifest:
            listed = json.loads(manifest.read(MANIFEST_LIMIT))["chain_heads"]
        return [Head(int(h["classroom_id"]), h["classroom"], int(h["serial"]), h["hash"]) for h in listed]
    except OSError as error:
        message = _("%(file)s cannot be read: %(cause)s.")
        raise Refusal(message % {"file": archive, "cause": error.strerror}) from error
    except (BadZipFile, KeyError, TypeError, ValueError) as error:
        raise Refusal(_("%(file)s is not an export of a study.") % {"file": archive}) from error


def _broken_link(classroom: Classroom) -> Iterator[Fault]:
    if event := first_broken_link(classroom):
        if event.hash != event.compute_hash():
            yield _fault(event, "event_changed", _("Event %(serial)d (%(kind)s) is not what was written."))
        else:
            message = _("Event %(serial)d (%(kind)s) does not follow the event before it.")
            yield _fault(event, "link_broken", message)


def _changed_texts(classroom: Classroom) -> Iterator[Fault]:
    redactions = classroom.events.filter(kind=Kind.TEXT_REDACTED).values_list("data", flat=True)
    logged = {(data.get("table"), data.get("row")) for data in redactions}
    for kind, (model, key, attribute) in DIGESTED.items():
        rows = model._default_manager.filter(**{model.classroom_path: classroom}).in_bulk()
        # A row can be written more than once, so compare it with its latest event.
        latest = {
            event.data.get(key): event for event in classroom.events.filter(kind=kind).order_by("serial")
        }
        for pk, event in latest.items():
            if (row := rows.get(pk)) is None:
                yield _fault(event, "text_missing", _("The text of event %(serial)d (%(kind)s) is gone."))
            elif row.redacted_at:
                if row.written or (row.kind, pk) not in logged:
                    message = _(
                        "The text of event %(serial)d (%(kind)s) was not erased by a logged redaction."
                    )
                    yield _fault(event, "redaction_unlogged", message)
            elif getattr(row, attribute) != event.data.get("digest"):
                yield _fault(event, "text_changed", _("The text of event %(serial)d (%(kind)s) has changed."))


def _departure(classroom: Classroom, earlier: Head | None) -> Iterator[Fault]:
    if not earlier or not earlier.serial:
        return
    last = head_of(classroom).serial
    if last < earlier.serial:
        message = _("The log ends at event %(last)d, but had reached %(serial)d when it was exported.")
        yield Fault(last + 1, "truncated", message % {"last": last, "serial": earlier.serial})
    elif not classroom.events.filter(serial=earlier.serial, hash=earlier.hash).exists():
        message = _("The log up to event %(serial)d is not the one that was exported.")
        yield Fault(earlier.serial, "rewritten", message % {"serial": earlier.serial})


def _fault(event: Event, problem: str, message: str) -> Fault:
    return Fault(event.serial, problem, message % {"serial": event.serial, "kind": event.kind})
