"""Teachers' accounts. A generated password is handed back once, and only its hash is kept."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from classroom.models import School, User
from classroom.people.models.cards import CODE_ALPHABET
from core.errors import Conflict, Forbidden, Refusal

MAX_NEW_TEACHERS = 50
# Begins the salt of a generated password, so its hash alone tells that its owner has yet to choose one.
_ISSUED = "issued0"
# Begins what is stored in place of a password that a restore brought back.
_ENDED = f"{UNUSABLE_PASSWORD_PREFIX}ended:"


class SignIn(NamedTuple):
    username: str
    password: str


def create_teachers(usernames: Iterable[str], school_name: str, *, by: User) -> list[SignIn]:
    """Make all of the accounts or none. The school is made too, if it is new."""
    _require_administrator(by)
    names = [User.normalize_username(name) for name in usernames]
    check_usernames(names)
    sign_ins = [SignIn(name, _new_password()) for name in names]
    hashes = [_hash(sign_in.password) for sign_in in sign_ins]  # Slow, so not under the write lock.
    with transaction.atomic():
        if taken := [name for name in names if User.objects.filter(username__iexact=name).exists()]:
            raise Conflict(_("These sign-in names are taken: %(names)s.") % {"names": ", ".join(taken)})
        school_name = unicodedata.normalize("NFC", " ".join(school_name.split()))
        school = School.objects.get_or_create(name=school_name)[0] if school_name else None
        User.objects.bulk_create(
            User(username=name, password=hashed, school=school, is_staff=True)
            for name, hashed in zip(names, hashes, strict=True)
        )
    return sign_ins


def reset_password(teacher: User, *, by: User) -> SignIn:
    """Replace the password, which signs her out everywhere and ends her keys. She may try again at once."""
    _require_administrator(by)
    sign_in = issue_password(teacher)
    with transaction.atomic():
        teacher.save(update_fields=["password"])
    lift_lock_out(teacher)
    return sign_in


def issue_password(user: User) -> SignIn:
    """Give the account a generated password. The caller saves it."""
    password = _new_password()
    user.password = _hash(password)
    return SignIn(user.username, password)


def end_password(user: User) -> None:
    """Disable an old password that a restore brought back. The newer one is lost, so she needs a reset."""
    user.password = _ENDED + get_random_string(22)
    user.save(update_fields=["password"])


def with_ended_passwords() -> QuerySet[User]:
    return User.objects.filter(password__startswith=_ENDED, is_active=True)


def lift_lock_out(teacher: User) -> None:
    forget_failed_sign_ins(username=teacher.username)


def has_issued_password(user: User) -> bool:
    return f"${_ISSUED}" in user.password


def _require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden(_("Only an administrator can do this."))


def check_usernames(names: list[str]) -> None:
    if not 1 <= len(names) <= MAX_NEW_TEACHERS:
        raise Refusal(_("Add between 1 and %(limit)d teachers at a time.") % {"limit": MAX_NEW_TEACHERS})
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise Refusal(_("“%(text)s” is there twice.") % {"text": name})
        try:
            User._meta.get_field("username").clean(name, None)
        except ValidationError:
            text = _("“%(name)s” cannot be a sign-in name. Use up to 150 letters, digits and @ . + - _")
            raise Refusal(text % {"name": name[:160]}) from None


def _new_password() -> str:
    return "-".join(get_random_string(4, CODE_ALPHABET.lower()) for _group in range(4))


def _hash(password: str) -> str:
    return make_password(password, salt=_ISSUED + get_random_string(22))
