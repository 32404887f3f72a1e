from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy

# For each thing that is waited on.
TIMEOUT_SECONDS = 3


class Status(TextChoices):
    OK = "ok", pgettext_lazy("system check", "Working")
    WARNING = "warning", pgettext_lazy("system check", "Needs attention")
    FAILED = "failed", pgettext_lazy("system check", "Not working")
    SKIPPED = "skipped", pgettext_lazy("system check", "Not checked")
    OFF = "off", pgettext_lazy("system check", "Not in use")


@dataclass(frozen=True)
class Finding:
    status: Status
    # Anyone may read this, so it names no path, address or secret.
    summary: str
    # `fix` and `detail` are for the server's operator.
    fix: str = ""
    detail: str = ""

    @property
    def has_failed(self) -> bool:
        return self.status == Status.FAILED
