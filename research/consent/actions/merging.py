"""What a study requires of two learners before they become one."""

from typing import Any

from django.utils.translation import gettext as _

from classroom.models import Learner
from core.errors import Conflict
from research.consent.models import Consent


def check_consent(kept: Learner, duplicate: Learner, **_signal: Any) -> None:
    """Refuse a merge if either learner has withdrawn, or their latest consent to a study differs."""
    for learner in (kept, duplicate):
        # A withdrawal is carried out by the learner's id, also when a backup is restored.
        if learner.erasures.exists() or learner.consents.filter(status=Consent.Status.WITHDRAWN).exists():
            message = _("%(code)s has withdrawn from a study. If they are one pupil, withdraw the other too.")
            raise Conflict(message % {"code": learner.code})
    ours, theirs = (dict(one.consents.values_list("study", "status")) for one in (kept, duplicate))
    if any(ours[study] != theirs[study] for study in ours.keys() & theirs.keys()):
        raise Conflict(_("Their consent differs. If they are one pupil, record her decision for both first."))


def keep_one_form_order(kept: Learner, duplicate: Learner, **_signal: Any) -> None:
    """Keep one order of test forms: the one under which the pupil has already answered."""
    for theirs in duplicate.form_orders.all():
        if ours := kept.form_orders.filter(test=theirs.test_id).first():
            answered = [
                order
                for order in (ours, theirs)
                if order.learner.test_answers.filter(sitting__test=order.test_id).exists()
            ]
            if len({order.first_form for order in answered}) > 1:
                raise Conflict(_("Both have taken the study's test, with its forms in different orders."))
            (ours if answered == [theirs] else theirs).delete()
