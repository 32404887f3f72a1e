import hashlib

from django.db.models import QuerySet
from django.utils import timezone

from classroom.integrations.models import ApiKey


def working_keys() -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(revoked_at=None, user__is_active=True).exclude(
        expires_at__lte=timezone.now()
    )


def key_for(secret: str) -> ApiKey | None:
    return working_keys().select_related("user").filter(digest=digest_of(secret)).first()


def digest_of(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
