from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from knowledge.signals import concept_merged, curriculum_changed, item_key_changed


class TracingConfig(AppConfig):
    name = "tracing"
    verbose_name = _("Answers and mastery")

    def ready(self) -> None:
        from tracing.actions.carry_over import carry_attempts_over
        from tracing.actions.versions import refresh_after_merge
        from tracing.practice.exercises import regrade

        concept_merged.connect(refresh_after_merge)
        curriculum_changed.connect(carry_attempts_over)
        item_key_changed.connect(regrade)
