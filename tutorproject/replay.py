"""Bringing a restored database up to its journal, through the same actions that made the entries."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from django.apps import apps

from classroom.actions.cards import reissue_card
from classroom.actions.redaction import redact
from classroom.integrations.keys import revoke_key
from classroom.integrations.models import ApiKey, Webhook
from classroom.integrations.webhooks.actions import retire_secret
from classroom.models import Card, Event, Learner, PeerReturn, Study, User
from classroom.safety.scrubbing import clear_copies, rewrite_or_retry, scrub_soon
from core import journal
from core.jobs import finishing_jobs
from core.journal import JournalEntry, Kind, fingerprint
from research.consent.actions import learner_fingerprint, store_decision
from research.consent.erasure import request_erasure
from research.consent.models import Consent
from research.export.actions import discard_outdated_archives


class Replayed(NamedTuple):
    # How many entries of each kind changed something.
    changes: Counter[str]
    # The database was kept with another journal, which may know of later changes.
    lacks_its_journal: bool

    def in_words(self) -> list[str]:
        lines = [_WORDS[kind].format(count) for kind, count in self.changes.items()]
        if self.lacks_its_journal:
            lines.append(
                "This folder did not have the school's journal. Whatever was withdrawn, erased or revoked"
                " after the backup may have come back: consent, pupils' text, exports, replaced cards,"
                f" accounts, API keys and webhooks. Copy {journal.FILE} from the old data folder to"
                f" {journal.path().parent} and start again, or make those changes again."
            )
        return lines


def replay_journal() -> Replayed:
    """Apply each entry that the database has not seen, once. Then write out those that the file lacks."""
    entries = journal.read()  # First: a line is written after its row, so none can look new by mistake.
    in_file = {entry.uuid for entry in entries}
    seen = dict(JournalEntry.objects.values_list("uuid", "kind"))
    beginnings = {uuid for uuid, kind in seen.items() if kind == Kind.BEGUN}
    changes = Counter[str]()
    with finishing_jobs():
        for entry in entries:
            if entry.uuid not in seen and entry.kind in _REPLAYS:
                with journal.replaying(entry):
                    if _REPLAYS[entry.kind](entry):
                        changes[entry.kind] += 1
    if Kind.TEXT in changes:
        rewrite_or_retry()
        clear_copies()
    if seen.keys() - in_file:
        journal.append(entry for entry in JournalEntry.objects.order_by("pk") if entry.uuid not in in_file)
    return Replayed(changes, lacks_its_journal=bool(beginnings) and beginnings.isdisjoint(in_file))


def begin_journal() -> None:
    if not JournalEntry.objects.filter(kind=Kind.BEGUN).exists():
        journal.record(Kind.BEGUN)


def _consent(entry: JournalEntry) -> bool:
    study, learner = _study(entry), _learner(entry)
    if not (study and learner):
        return False
    # A journal that is brought over late must not overrule a no that has been recorded here since.
    later = learner.consents.filter(study=study, recorded_at__gt=entry.created_at)
    if entry.data["status"] == Consent.Status.GIVEN and later.exists():
        return False
    day = date.fromisoformat(entry.data["decided_on"])
    store_decision(study, learner, entry.data["status"], day, by=None, recorded_at=entry.created_at)
    discard_outdated_archives(study)
    return True


def _erasure(entry: JournalEntry) -> bool:
    """Each erased row has an entry too. The order reaches those that were deleted, or not yet erased."""
    study, learner = _study(entry), _learner(entry)
    if study is None or (entry.data["learner"] and learner is None):
        return False
    later = Event.objects.filter(classroom__study=study, created_at__gt=entry.created_at)
    if later.exclude(actor="system").exists():  # Lessons have gone on, and their text was never meant.
        return False
    request_erasure(study, learner, entry.data["rule"], by=None)
    return True


def _text(entry: JournalEntry) -> bool:
    row = _row(apps.get_model(entry.data["model"]), entry, "salt")
    # A prompt that is dealt but not yet returned holds no text, and may still be given some.
    if row is None or (isinstance(row, PeerReturn) and not row.returned_at):
        return False
    redact(row, by=None)
    scrub_soon()  # In case this process dies before it has cleared the files.
    return True


def _card(entry: JournalEntry) -> bool:
    card = _row(Card, entry, "token")
    if card is None or card.revoked_at:
        return False
    reissue_card(card.holder, by=None)
    return True


def _account(entry: JournalEntry) -> bool:
    user, rights = _row(User, entry, "date_joined"), entry.data["rights"]
    if user is None or all(getattr(user, name) == value for name, value in rights.items()):
        return False
    for name, value in rights.items():
        setattr(user, name, value)
    user.save(update_fields=rights)
    return True


def _key(entry: JournalEntry) -> bool:
    key = _row(ApiKey, entry, "digest")
    if key is None or key.revoked_at:
        return False
    revoke_key(key)
    return True


def _webhook(entry: JournalEntry) -> bool:
    if webhook := _row(Webhook, entry, "secret"):
        retire_secret(webhook)
    return webhook is not None


def _row(model: Any, entry: JournalEntry, field: str) -> Any:
    row = model._default_manager.filter(pk=entry.data["row"]).first()
    return row if row and fingerprint(getattr(row, field)) == entry.data["mark"] else None


def _study(entry: JournalEntry) -> Study | None:
    return _row(Study, entry, "created_at")


def _learner(entry: JournalEntry) -> Learner | None:
    classmates = Learner.objects.filter(classroom=entry.data["classroom"]).select_related("classroom")
    return next((each for each in classmates if learner_fingerprint(each) == entry.data["learner"]), None)


_REPLAYS: dict[str, Callable[[JournalEntry], bool]] = {
    Kind.CONSENT: _consent,
    Kind.ERASURE: _erasure,
    Kind.TEXT: _text,
    Kind.CARD: _card,
    Kind.ACCOUNT: _account,
    Kind.KEY: _key,
    Kind.WEBHOOK: _webhook,
}
_WORDS: dict[str, str] = {
    Kind.CONSENT: "Decisions on consent recorded again: {:,}.",
    Kind.ERASURE: "Erasures run again: {:,}.",
    Kind.TEXT: "Texts erased again: {:,}.",
    Kind.CARD: "Cards replaced again: {:,}. Print their classrooms' cards anew.",
    Kind.ACCOUNT: "Changes to accounts made again: {:,}.",
    Kind.KEY: "API keys revoked again: {:,}.",
    Kind.WEBHOOK: "Webhooks switched off, because they had been deleted or given a new secret: {:,}.",
}
