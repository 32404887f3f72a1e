from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.profiles import alias_problem
from agents.models import ModelPin
from classroom.models import Event, User
from core.web.attention import Notice
from research.fidelity.selectors import misses_since
from research.protocol.access import studies_of
from research.protocol.selectors import current
from research.protocol.steps import needs_a_model

# A missed check cannot be fixed afterwards, so its notice expires. The dashboard still shows it.
NOTICE_DAYS = 14


def notices(user: User) -> Iterator[Notice]:
    yield from _frozen_aliases(user)
    since = timezone.now() - timedelta(days=NOTICE_DAYS)
    active = Exists(Event.objects.filter(classroom__study=OuterRef("pk"), created_at__gte=since))
    for study in studies_of(user).filter(active):
        if missed := misses_since(study, timezone.localdate(since)):
            text = _("%(study)s missed its fidelity targets in the last %(days)d days: %(measures)s.") % {
                "study": study,
                "days": NOTICE_DAYS,
                "measures": "; ".join(str(check.label) for check in missed),
            }
            url = f"{reverse('fidelity:home', args=[study.pk])}?since={timezone.localdate(since)}"
            yield Notice(text, url, urgent=any(check.is_serious for check in missed))


def _frozen_aliases(user: User) -> Iterator[Notice]:
    for pin in ModelPin.objects.filter(study__in=studies_of(user)).select_related("study", "profile"):
        if current(pin.study) and needs_a_model(pin.study) and (problem := alias_problem(pin.profile)):
            advice = _("Lessons go on, and fidelity shows any change of model. An amendment can fix the id.")
            yield Notice(f"{pin.study}: {problem} {advice}", reverse("protocol:home", args=[pin.study.pk]))
