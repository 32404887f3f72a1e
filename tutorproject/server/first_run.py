from base64 import b32encode
from functools import lru_cache

from django.contrib.auth.hashers import check_password
from django.utils.crypto import salted_hmac

from classroom.models import User
from classroom.people.actions.accounts import has_issued_password

ADMINISTRATOR = "admin"


def generated_password(username: str) -> str:
    """Derived from this installation's secret, so it can be shown again without being stored."""
    digest = salted_hmac("first password", username, algorithm="sha256").digest()
    letters = b32encode(digest).decode().lower()
    return "-".join(letters[start : start + 4] for start in (0, 4, 8, 12))


def first_sign_in() -> list[tuple[str, str]]:
    """Make the first administrator if there is none. The password is shown until it has been used."""
    password = generated_password(ADMINISTRATOR)
    if not User.objects.filter(is_superuser=True).exists() and not User.objects.filter(
        username=ADMINISTRATOR
    ):
        User.objects.create_superuser(ADMINISTRATOR, password=password)
    unused = User.objects.filter(username=ADMINISTRATOR, last_login=None).first()
    return (
        [("First sign-in", f"{ADMINISTRATOR} / {password}")]
        if unused and unused.check_password(password)
        else []
    )


def has_first_password(user: User) -> bool:
    """Whether the user still signs in with a password that was generated for her."""
    return has_issued_password(user) or (user.username == ADMINISTRATOR and _is_generated(user.password))


@lru_cache(maxsize=8)
def _is_generated(password_hash: str) -> bool:
    # Hashing is slow on purpose, and the home page asks on every visit.
    return check_password(generated_password(ADMINISTRATOR), password_hash)
