"""Beginning a school's journal, with what was withdrawn or revoked before it had one."""

from django.db import transaction
from django.db.models import Max

from classroom.integrations.models import ApiKey
from classroom.models import Card, User
from classroom.people.account_changes import named
from core import journal
from core.journal import JournalEntry, Kind, fingerprint
from research.consent.journal import note_decision, note_erasure
from research.consent.models import Consent, Erasure


@transaction.atomic
def begin_journal() -> None:
    if JournalEntry.objects.filter(kind=Kind.BEGUN).exists():
        return
    journal.record(Kind.BEGUN)
    standing = Consent.objects.order_by().values("study", "learner").annotate(newest=Max("pk"))
    for consent in Consent.objects.filter(pk__in=standing.values("newest")):
        if consent.status != Consent.Status.GIVEN:
            note_decision(consent)
    for erasure in Erasure.objects.order_by("pk"):
        note_erasure(erasure, at=erasure.requested_at)
    for card in Card.objects.exclude(revoked_at=None):
        journal.record(Kind.CARD, at=card.revoked_at, row=card.pk, mark=fingerprint(card.token))
    for key in ApiKey.objects.exclude(revoked_at=None):
        journal.record(Kind.KEY, at=key.revoked_at, row=key.pk, mark=fingerprint(key.digest))
    for user in User.objects.filter(is_active=False):
        journal.record(Kind.ACCOUNT, **named(user), rights={"is_active": False})
