"""What follows when an account loses a right: its sockets close, its keys end, and the journal is told.

These are signals because Django's own views and commands make most such changes, and call no action.
"""

from typing import Any

from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import m2m_changed, post_save, pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from classroom.integrations.keys import revoke_keys_of
from classroom.models import Classroom, User
from core import journal
from core.live.rechecks import recheck_accounts

RIGHTS = ("is_active", "is_staff", "is_superuser")


@receiver(user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **_signal: Any) -> None:
    if user:
        request.session.flush()  # Django does this only after the signal, when a socket may have looked.
        recheck_accounts(user.pk)


@receiver(pre_save, sender=User)
def _rights_changing(instance: User, update_fields: Any, **_signal: Any) -> None:
    saved = [name for name in RIGHTS if update_fields is None or name in update_fields]
    if not (saved and instance.pk and (before := User.objects.filter(pk=instance.pk).first())):
        return
    if rights := {name: now for name in saved if (now := getattr(instance, name)) != getattr(before, name)}:
        mark = journal.fingerprint(before.date_joined)
        journal.record(journal.Kind.ACCOUNT, row=instance.pk, mark=mark, rights=rights)


@receiver(post_save, sender=User)
def _account_saved(instance: User, created: bool, update_fields: Any, **_signal: Any) -> None:
    if not created and update_fields != {"last_login"}:
        recheck_accounts(instance.pk)
    # Django sets this for a new password, but not when it merely hashes the old one anew.
    if not created and getattr(instance, "_password", None) is not None:
        revoke_keys_of(instance)


@receiver(m2m_changed, sender=Classroom.teachers.through)
def _teachers_changed(instance: Classroom | User, action: str, **_signal: Any) -> None:
    if action not in {"pre_remove", "pre_clear"}:  # Sockets hear of it only after the commit.
        return
    if isinstance(instance, User):
        recheck_accounts(instance.pk)
    else:
        recheck_accounts(*instance.teachers.values_list("pk", flat=True))
