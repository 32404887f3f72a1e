from typing import Any

from django.dispatch import receiver

from classroom.integrations.models import StoredReply
from classroom.safety.signals import redacted


@receiver(redacted)
def erase_stored_replies(**_signal: Any) -> None:
    """Any of them may quote the text. Their keys stay, so that a late retry still writes nothing."""
    StoredReply.objects.filter(is_erased=False, body__isnull=False).update(body=None, is_erased=True)
