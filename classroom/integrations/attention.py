"""What the admin's home page says about webhooks."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from classroom.integrations.models import Delivery, Webhook
from classroom.models import User
from core.web.attention import Notice

# By now the receiver has been failing for some minutes.
TRIES_BEFORE_TELLING = 4


def notices(user: User) -> Iterator[Notice]:
    if not user.is_superuser:
        return
    stuck = Delivery.objects.filter(
        status__in=[Delivery.Status.WAITING, Delivery.Status.FAILED], tries__gte=TRIES_BEFORE_TELLING
    )
    for webhook in Webhook.objects.filter(is_active=True, pk__in=stuck.values("webhook")):
        log = f"{reverse('admin:integrations_delivery_changelist')}?webhook__id__exact={webhook.pk}"
        yield Notice(_("Messages to the webhook %(name)s are not arriving.") % {"name": webhook}, log)
