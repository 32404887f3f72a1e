from django.conf import settings
from django.core.mail import get_connection
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from tutorproject.doctor.findings import Finding, Status


def mail_server() -> Finding:
    """It signs in to the server, and sends nothing."""
    if not settings.EMAIL_URL:
        return Finding(
            Status.OFF, _("Not set up, so no e-mail tells a teacher of an alert that she has not seen.")
        )
    try:
        with get_connection():
            return Finding(Status.OK, _("The mail server answers."), detail=settings.EMAIL_HOST)
    except OSError as error:
        summary = _("The mail server cannot be used, so alerts are not sent by e-mail.")
        return Finding(Status.FAILED, summary, _("Check EMAIL_URL in .env."), type(error).__name__)


def in_light_of_the_addresses(finding: Finding) -> Finding:
    if finding.status != Status.OK:
        return finding
    reachable = User.objects.filter(is_active=True).exclude(email="")
    unreached = Classroom.objects.exclude(teachers__in=reachable).order_by("name")
    if names := ", ".join(unreached.values_list("name", flat=True)[:10]):
        summary = _("Some classrooms have no teacher with an e-mail address.")
        return Finding(Status.WARNING, summary, _("Add the addresses to the teachers' accounts."), names)
    return finding
