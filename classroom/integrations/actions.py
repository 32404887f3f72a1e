import secrets
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.integrations.models import ApiKey, StoredReply, Ticket
from classroom.integrations.scopes import SCOPES
from classroom.integrations.selectors import digest_of
from classroom.models import User
from core import journal
from core.errors import Refusal
from core.jobs.models import Job


def issue_key(
    name: str, user: User, scopes: Collection[str], *, expires_at: datetime | None = None
) -> tuple[ApiKey, str]:
    """The key and its secret, which cannot be read again."""
    if not (user.is_active and user.is_staff):
        raise Refusal(_("A key must act as a teacher, a researcher or an administrator."))
    if not scopes or not set(scopes) <= set(SCOPES):
        raise Refusal(_("Choose at least one scope from: %(scopes)s.") % {"scopes": ", ".join(SCOPES)})
    secret = f"tg_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        name=name,
        user=user,
        scopes=sorted(set(scopes)),
        prefix=secret[:9],
        digest=digest_of(secret),
        expires_at=expires_at,
    )
    return key, secret


@transaction.atomic
def revoke_key(key: ApiKey) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        journal.record(journal.Kind.KEY, row=key.pk, mark=journal.fingerprint(key.digest))


def revoke_keys_of(user: User) -> None:
    """Anyone who knew the old password could have created any of the user's keys."""
    for key in user.api_keys.filter(revoked_at=None):
        revoke_key(key)


def note_use(key: ApiKey) -> None:
    """Record the key's last use at most once a minute, so that most reads cause no write."""
    now = timezone.now()
    if not key.last_used_at or now - key.last_used_at > timedelta(minutes=1):
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)


def erase_stored_replies() -> None:
    """Any stored reply may quote erased text. Idempotency keys stay, so a late retry still writes nothing."""
    StoredReply.objects.filter(is_erased=False, body__isnull=False).update(body=None, is_erased=True)


@transaction.atomic
def issue_ticket(user: User, jobs: Iterable[Job], result_path: str) -> Ticket:
    ticket = Ticket.objects.create(user=user, result_path=result_path)
    ticket.jobs.set(jobs)
    return ticket
