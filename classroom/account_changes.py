"""Close the sockets of an account that loses a right.

These are signals because Django's own views and commands make most such changes, and call no action.
"""

from typing import Any

from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver
from django.http import HttpRequest

from classroom.models import Classroom, User
from core.live.rechecks import recheck_accounts


@receiver(user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **_signal: Any) -> None:
    if user:
        request.session.flush()  # Django does this only after the signal, when a socket may have looked.
        recheck_accounts(user.pk)


@receiver(post_save, sender=User)
def _account_saved(instance: User, created: bool, update_fields: Any, **_signal: Any) -> None:
    if not created and update_fields != {"last_login"}:
        recheck_accounts(instance.pk)


@receiver(m2m_changed, sender=Classroom.teachers.through)
def _teachers_changed(instance: Classroom | User, action: str, **_signal: Any) -> None:
    if action not in {"pre_remove", "pre_clear"}:  # Sockets hear of it only after the commit.
        return
    if isinstance(instance, User):
        recheck_accounts(instance.pk)
    else:
        recheck_accounts(*instance.teachers.values_list("pk", flat=True))
