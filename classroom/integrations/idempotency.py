"""A write repeated with the same `Idempotency-Key` gets the first reply, and changes nothing."""

import hashlib
import json
from collections.abc import Callable
from contextlib import nullcontext, suppress
from datetime import timedelta
from http import HTTPStatus

from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, transaction
from django.db.models import Q
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.callers import caller_of
from classroom.integrations.models import StoredReply
from core.errors import Conflict, NotNow

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(hours=24)
LONGEST_KEY = 255
LARGE_BODY = 64 * 1024
LONGEST_WRITE = timedelta(minutes=10)
UNFINISHED = 0


def answer_once(request: Request, write: Callable[[], Response]) -> Response:
    """The reply is stored in the write's own transaction, so a rival waits for it and then replays it.

    `write` must answer a refusal rather than raise it. That is not stored, so the key can be used again.
    """
    key = request.headers[HEADER]
    if len(key) > LONGEST_KEY or not key.isprintable():
        raise ValidationError(
            {HEADER: _("Use up to %(count)d printable characters.") % {"count": LONGEST_KEY}}
        )
    fingerprint = _fingerprint(request)
    now = timezone.now()
    abandoned = Q(status=UNFINISHED, created_at__lt=now - LONGEST_WRITE)
    StoredReply.objects.filter(Q(created_at__lt=now - KEPT_FOR) | abandoned).delete()
    # On SQLite a transaction holds every other writer up, so none may span the reading of a large body.
    with nullcontext() if _is_large(request) else transaction.atomic():
        stored, is_new = StoredReply.objects.get_or_create(
            caller=caller_of(request), key=key, defaults={"fingerprint": fingerprint}
        )
        if not is_new:
            return _replay(stored, fingerprint)
        try:
            response = write()
            if HTTPStatus.OK <= response.status_code < HTTPStatus.MULTIPLE_CHOICES:
                stored.status, stored.body = response.status_code, response.data
                stored.location = response.get("Location", "")
                stored.save()
            return response
        finally:
            if stored.status == UNFINISHED:
                # Delete the row: a rollback would also undo the logging of a refused edit.
                with suppress(DatabaseError):  # A broken transaction rolls the row back anyway.
                    stored.delete()


def _is_large(request: Request) -> bool:
    return bool(request.FILES) or int(request.META.get("CONTENT_LENGTH") or 0) > LARGE_BODY


def _replay(stored: StoredReply, fingerprint: str) -> Response:
    if stored.fingerprint != fingerprint:
        raise Conflict(_("This Idempotency-Key was used for a different request."))
    if stored.status == UNFINISHED:
        raise NotNow(_("This request is still being carried out."))
    if stored.is_erased:
        raise Conflict(_("This request was already carried out, and its reply has since been erased."))
    headers = {"Idempotent-Replayed": "true", **({"Location": stored.location} if stored.location else {})}
    return Response(stored.body, stored.status, headers=headers)


def _fingerprint(request: Request) -> str:
    # From the parsed body, because a client picks a new multipart boundary for each try.
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    parts = [request.method, request.get_full_path(), data]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_file_digest).encode()).hexdigest()


def _file_digest(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
