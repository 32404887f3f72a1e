import hashlib
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.integrations.models import ApiKey
from classroom.integrations.scopes import SCOPES
from classroom.models import User
from core import journal
from core.errors import Refusal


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
        digest=_digest(secret),
        expires_at=expires_at,
    )
    return key, secret


@transaction.atomic
def revoke_key(key: ApiKey) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        journal.record(journal.Kind.KEY, row=key.pk, mark=journal.fingerprint(key.digest))


def revoke_keys_of(user: User) -> None:
    """Whoever knew the old password could have made any of them."""
    for key in user.api_keys.filter(revoked_at=None):
        revoke_key(key)


def working_keys() -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(revoked_at=None, user__is_active=True).exclude(
        expires_at__lte=timezone.now()
    )


def key_for(secret: str) -> ApiKey | None:
    return working_keys().select_related("user").filter(digest=_digest(secret)).first()


def note_use(key: ApiKey) -> None:
    """To the minute, so that reading does not become writing."""
    now = timezone.now()
    if not key.last_used_at or now - key.last_used_at > timedelta(minutes=1):
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)


def _digest(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
