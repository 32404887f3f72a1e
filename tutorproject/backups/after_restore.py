"""What a restore has left for an administrator to do."""

from collections.abc import Iterator

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from classroom.integrations.models import Webhook
from classroom.models import User
from classroom.people.actions.accounts import with_ended_passwords
from core.web.attention import Notice
from tutorproject.server import home_marks


def notices(user: User) -> Iterator[Notice]:
    if not user.is_superuser:
        return
    if names := ", ".join(with_ended_passwords().values_list("username", flat=True)):
        text = _("These passwords were changed after the restored backup was made. Reset them: %(names)s.")
        yield Notice(text % {"names": names}, reverse("admin:classroom_user_changelist"))
    if _holds_something_back():
        yield Notice(" ".join(about_being_a_copy()), urgent=True)


def at_start() -> Iterator[str]:
    """Warnings for `serve` to print. An administrator who cannot sign in would never see the home page."""
    for name in with_ended_passwords().filter(is_superuser=True).values_list("username", flat=True):
        yield f"Since the restore, {name} has no password. To set one, run: tutorgate changepassword {name}"
    if _holds_something_back():
        yield " ".join(about_being_a_copy())


def about_being_a_copy() -> tuple[str, str]:
    """What being a restored copy switches off, and how to end that."""
    meaning = _(
        "This school was restored from another data folder, so it uses no e-mail, webhook, Langfuse or Neo4j."
    )
    remedy = _("If it replaces the original, delete %(file)s and restart the server.")
    return meaning, remedy % {"file": settings.TUTORGATE_HOME / home_marks.COPY}


def _holds_something_back() -> bool:
    return settings.IS_COPY and bool(settings.HELD_BACK or Webhook.objects.filter(is_active=True).exists())
