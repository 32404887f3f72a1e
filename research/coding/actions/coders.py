"""Coders' accounts. They are always new ones, so no teacher or researcher is ever made a coder here."""

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import Study, User
from classroom.people.actions.accounts import SignIn, check_usernames, issue_password, lift_lock_out
from core.errors import Conflict, Forbidden
from research.coding.access import coders_of
from research.protocol.access import studies_of


def create_coder(study: Study, username: str) -> SignIn:
    coder = User(username=User.normalize_username(username.strip()))
    check_usernames([coder.username])
    sign_in = issue_password(coder)  # Slow, so not under the write lock.
    with transaction.atomic():
        if User.objects.filter(username__iexact=coder.username).exists():
            message = _(
                "“%(name)s” is taken. A coder needs a new account, and cannot teach or run the study."
            )
            raise Conflict(message % {"name": coder.username})
        coder.save()
        study.coders.add(coder)
    return sign_in


def reset_coder_password(study: Study, coder: User, *, by: User) -> SignIn:
    """Refused if the coder's account could open anything that the researcher cannot already see."""
    if not coders_of(study).contains(coder) or coder.coded_studies.exclude(pk__in=studies_of(by)).exists():
        raise Forbidden(_("Only an administrator can do this."))
    sign_in = issue_password(coder)
    coder.save(update_fields=["password"])
    lift_lock_out(coder)
    return sign_in


def remove_coder(study: Study, coder: User) -> None:
    """Her ratings stay."""
    study.coders.remove(coder)
