"""What follows when an account loses a right: its sockets close, its keys end, and the journal is told.

These receive signals, because Django's own views and commands make most such changes, and call no action.
"""

from typing import Any

from django.http import HttpRequest

from classroom.integrations.actions import revoke_keys_of
from classroom.models import Classroom, Study, User
from classroom.people.actions.accounts import has_issued_password
from core import journal
from core.journal import JournalEntry, Kind, fingerprint
from core.live import recheck_accounts

RIGHTS = ("is_active", "is_staff", "is_superuser")
# The lists of accounts that a classroom or a study has, by their field's name.
ROLES: dict[str, Any] = {"teachers": Classroom, "researchers": Study, "coders": Study}
ROLE_OF_TABLE = {getattr(model, role).through: role for role, model in ROLES.items()}


def named(user: User) -> dict[str, Any]:
    """How the journal names an account."""
    return {"row": user.pk, "mark": fingerprint(user.date_joined)}


def close_signed_out_sockets(request: HttpRequest, user: User | None, **_signal: Any) -> None:
    if user:
        request.session.flush()  # Django flushes only after this signal, too late for the sockets' check.
        recheck_accounts()


def note_account_change(instance: User, update_fields: Any, **_signal: Any) -> None:
    saved = [name for name in (*RIGHTS, "password") if update_fields is None or name in update_fields]
    if not (saved and instance.pk and (before := User.objects.filter(pk=instance.pk).first())):
        return
    changed = {name for name in saved if getattr(instance, name) != getattr(before, name)}
    if rights := {name: getattr(instance, name) for name in RIGHTS if name in changed}:
        journal.record(Kind.ACCOUNT, **named(before), rights=rights)
    if "password" in changed and not _is_only_rehashed(instance):
        journal.record(Kind.PASSWORD, **named(before))
        revoke_keys_of(instance)


def _is_only_rehashed(user: User) -> bool:
    """Whether Django only upgraded the hash at sign-in. It sets `_password` only for a new password."""
    is_new = getattr(user, "_password", None) is not None or has_issued_password(user)
    return user.has_usable_password() and not is_new


def recheck_saved_account(instance: User, created: bool, update_fields: Any, **_signal: Any) -> None:
    if not created and update_fields != {"last_login"}:
        recheck_accounts()


def note_role_change(
    sender: Any, instance: Any, action: str, model: Any, pk_set: set[int] | None, **_signal: Any
) -> None:
    if action not in {"post_add", "pre_remove", "pre_clear"}:
        return
    role, own, other = ROLE_OF_TABLE[sender], instance._meta.model_name, model._meta.model_name
    links = sender.objects.filter(**{own: instance}).select_related(own, other)
    for link in links if pk_set is None else links.filter(**{f"{other}__in": pk_set}):
        _note_role(link.user, role, getattr(link, ROLES[role]._meta.model_name), has=action == "post_add")


def _note_role(user: User, role: str, place: Classroom | Study, *, has: bool) -> None:
    subject = {**named(user), "role": role, "place": place.pk, "place_mark": fingerprint(place.created_at)}
    earlier = JournalEntry.objects.filter(
        kind=Kind.ROLE, data__row=user.pk, data__role=role, data__place=place.pk
    )
    # Journal a granted role only after a removal, which a restore would otherwise apply alone.
    if not has or earlier.exists():
        journal.record(Kind.ROLE, **subject, has=has)
    if not has:
        recheck_accounts()  # Sockets hear of it only after the commit.
