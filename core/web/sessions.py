"""Django's database sessions, made safe for pages that fetch in the background.

Signing in gives the session a new key, while the old page may still be fetching with the old one.
Those fetches must not disturb the sign-in.
"""

from datetime import timedelta

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

# How long a new cookie may take to reach its browser.
NEW_COOKIE_DUE = timedelta(seconds=20)
_REPLACED = "was:{}"


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        super().__init__(session_key)
        self._sent_key = session_key or ""

    def is_empty(self) -> bool:
        """Django deletes an empty session's cookie, which may by then be a newer one than the request had.

        So only a session that this very request emptied counts.
        """
        return self.modified and super().is_empty()

    def cycle_key(self) -> None:
        if self.session_key:
            self._note_replacement(self.session_key)
        super().cycle_key()

    def _note_replacement(self, key: str) -> None:
        """Stored as a session row, so every process sees it. It is already expired, so signs nobody in."""
        now = timezone.now()
        Session.objects.filter(expire_date__lt=now - NEW_COOKIE_DUE).delete()
        note = Session(_REPLACED.format(key[:32]), self.encode({}), now)
        Session.objects.bulk_create([note], ignore_conflicts=True)

    def awaits_new_cookie(self) -> bool:
        """Whether the key that the browser sent was replaced a moment ago."""
        recent = Session.objects.filter(expire_date__gt=timezone.now() - NEW_COOKIE_DUE)
        return self._sent_key.isalnum() and recent.filter(pk=_REPLACED.format(self._sent_key)).exists()
