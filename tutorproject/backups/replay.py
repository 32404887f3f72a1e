"""Bringing a restored database up to its journal, through the same actions that made the entries."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import QuerySet

from classroom.integrations.actions import revoke_key
from classroom.integrations.models import ApiKey, Webhook
from classroom.integrations.webhooks import actions as webhooks
from classroom.models import Card, Event, Learner, PeerReturn, Study, User
from classroom.people.account_changes import ROLES
from classroom.people.actions.accounts import end_password
from classroom.people.actions.cards import reissue_card
from classroom.safety.actions.redaction import redact
from classroom.safety.scrubbing import clear_copies, rewrite_or_retry, scrub_soon
from core import journal
from core.jobs import finishing_jobs
from core.journal import JournalEntry, Kind, fingerprint
from research.consent.actions.decisions import store_decision
from research.consent.actions.erasure import request_erasure
from research.consent.journal import learners_named_by
from research.consent.models import Consent
from research.export.actions import discard_outdated_archives
from tutorproject.backups.snapshots import taking_turns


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
                " accounts, old passwords, teachers' access, API keys and webhooks."
                f" If the old data folder has {journal.FILE}, copy it to {journal.path().parent} before you"
                " start the server. Otherwise make those changes again."
            )
        return lines


def is_in_step() -> bool:
    """Whether `replay_journal` has nothing to do."""
    entries = journal.read()
    seen = set(JournalEntry.objects.values_list("uuid", flat=True))
    return not _missed(entries) and seen <= {entry.uuid for entry in entries}


def replay_journal() -> Replayed:
    """Apply each entry that the database has not seen, once. Then write out those that the file lacks."""
    with taking_turns("replaying"):
        entries = journal.read()  # Read first: rows precede their lines, so none looks missed by mistake.
        changes = _apply(_missed(entries))
        in_file = {entry.uuid for entry in entries}
        unwritten = [entry for entry in JournalEntry.objects.order_by("pk") if entry.uuid not in in_file]
        with suppress(OSError):  # A full disk. The next command tries again.
            journal.append(unwritten)
    beginnings = set(JournalEntry.objects.filter(kind=Kind.BEGUN).values_list("uuid", flat=True))
    return Replayed(changes, lacks_its_journal=bool(beginnings) and beginnings.isdisjoint(in_file))


def _missed(entries: list[JournalEntry]) -> list[JournalEntry]:
    seen = set(JournalEntry.objects.values_list("uuid", flat=True))
    return [entry for entry in entries if entry.uuid not in seen and entry.kind in _REPLAYS]


def _apply(entries: list[JournalEntry]) -> Counter[str]:
    changes = Counter[str]()
    with finishing_jobs():
        for entry in entries:
            with journal.replaying(entry):
                if _REPLAYS[entry.kind](entry):
                    changes[entry.kind] += 1
    if Kind.TEXT in changes:
        rewrite_or_retry()
        clear_copies()
    return changes


def _consent(entry: JournalEntry) -> bool:
    if (study := _study(entry)) is None:
        return False
    status, day = entry.data["status"], date.fromisoformat(entry.data["decided_on"])
    learners = [each for each in learners_named_by(entry) if _lacks_decision(each, study, entry)]
    for learner in learners:
        store_decision(study, learner, status, day, by=None, recorded_at=entry.created_at)
    discard_outdated_archives(study)
    return bool(learners)


def _lacks_decision(learner: Learner, study: Study, entry: JournalEntry) -> bool:
    recorded = learner.consents.filter(study=study)
    if entry.data["status"] == Consent.Status.GIVEN:  # Consent must not override a later decision.
        return not recorded.filter(recorded_at__gt=entry.created_at).exists()
    return not recorded.filter(recorded_at=entry.created_at, status=entry.data["status"]).exists()


def _erasure(entry: JournalEntry) -> bool:
    """Repeat an erasure request, which also covers rows that have no journal entry of their own."""
    if (study := _study(entry)) is None:
        return False
    later = Event.objects.filter(classroom__study=study, created_at__gt=entry.created_at)
    if later.exclude(actor="system").exists():  # The request did not cover later lessons' text.
        return False
    subjects: list[Learner | None] = [*learners_named_by(entry)] if entry.data["learner"] else [None]
    for learner in subjects:
        request_erasure(study, learner, entry.data["rule"], by=None)
    return bool(subjects)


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
    if (user := _row(User, entry, "date_joined")) is None:
        return False
    changed_since = {name for later in _later(entry) for name in later.data["rights"]}
    rights = {
        name: has
        for name, has in entry.data["rights"].items()
        if getattr(user, name) != has and not (has and name in changed_since)
    }
    for name, has in rights.items():
        setattr(user, name, has)
    user.save(update_fields=rights)
    return bool(rights)


def _password(entry: JournalEntry) -> bool:
    user = _row(User, entry, "date_joined")
    if user is None or not user.has_usable_password():
        return False
    end_password(user)
    return True


def _role(entry: JournalEntry) -> bool:
    user, role, has = _row(User, entry, "date_joined"), entry.data["role"], entry.data["has"]
    place = ROLES[role].objects.filter(pk=entry.data["place"]).first()
    if not (user and place and fingerprint(place.created_at) == entry.data["place_mark"]):
        return False
    accounts = getattr(place, role)
    if accounts.contains(user) == has or (
        has and _later(entry).filter(data__role=role, data__place=place.pk)
    ):
        return False
    (accounts.add if has else accounts.remove)(user)
    return True


def _later(entry: JournalEntry) -> QuerySet[JournalEntry]:
    """Later entries about the same row. Replaying an old entry must not undo a later revocation."""
    about_the_same = JournalEntry.objects.filter(kind=entry.kind, data__mark=entry.data["mark"])
    return about_the_same.filter(data__row=entry.data["row"], created_at__gt=entry.created_at)


def _key(entry: JournalEntry) -> bool:
    key = _row(ApiKey, entry, "digest")
    if key is None or key.revoked_at:
        return False
    revoke_key(key)
    return True


def _webhook(entry: JournalEntry) -> bool:
    if (webhook := _row(Webhook, entry, "secret")) is None:
        return False
    was_on = webhook.is_active
    webhooks.switch_off(webhook)
    if entry.data["ends_secret"]:
        webhooks.replace_secret(webhook)
    return was_on


def _row(model: Any, entry: JournalEntry, field: str) -> Any:
    row = model._default_manager.filter(pk=entry.data["row"]).first()
    return row if row and fingerprint(getattr(row, field)) == entry.data["mark"] else None


def _study(entry: JournalEntry) -> Study | None:
    return _row(Study, entry, "created_at")


_REPLAYS: dict[str, Callable[[JournalEntry], bool]] = {
    Kind.CONSENT: _consent,
    Kind.ERASURE: _erasure,
    Kind.TEXT: _text,
    Kind.CARD: _card,
    Kind.ACCOUNT: _account,
    Kind.PASSWORD: _password,
    Kind.ROLE: _role,
    Kind.KEY: _key,
    Kind.WEBHOOK: _webhook,
}
_WORDS: dict[str, str] = {
    Kind.CONSENT: "Decisions on consent recorded again: {:,}.",
    Kind.ERASURE: "Erasures run again: {:,}.",
    Kind.TEXT: "Texts erased again: {:,}.",
    Kind.CARD: "Cards replaced again: {:,}. Print their classrooms' cards anew.",
    Kind.ACCOUNT: "Changes to accounts made again: {:,}.",
    Kind.PASSWORD: (
        "Passwords that no longer work, because they were replaced after the backup: {:,}."
        " An administrator resets them from the home page. For her own, run tutorgate changepassword NAME."
    ),
    Kind.ROLE: "Changes to who teaches a classroom or works on a study made again: {:,}.",
    Kind.KEY: "API keys revoked again: {:,}.",
    Kind.WEBHOOK: "Webhooks switched off, because they were changed or deleted after the backup: {:,}.",
}
