from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from knowledge.signals import concept_merged


class TracingConfig(AppConfig):
    name = "tracing"
    verbose_name = _("Answers and mastery")

    def ready(self) -> None:
        from tracing.actions.versions import refresh_after_merge

        concept_merged.connect(refresh_after_merge)
