from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from knowledge.curricula import signals
from knowledge.items import signals as item_signals


class TracingConfig(AppConfig):
    name = "tracing"
    verbose_name = _("Answers and mastery")

    def ready(self) -> None:
        from classroom.people.rosters.merging import learners_merging
        from tracing.attempts.actions.carry_over import carry_over
        from tracing.attempts.actions.merging import join_histories
        from tracing.practice.actions import corrections
        from tracing.versions.actions.activation import refresh_after_merge

        learners_merging.connect(join_histories)
        signals.concept_merged.connect(refresh_after_merge)
        signals.curriculum_changed.connect(carry_over)
        item_signals.item_key_changed.connect(corrections.regrade)
        item_signals.item_concept_changed.connect(corrections.move_answers)
        item_signals.item_retired.connect(corrections.take_off_screens)
