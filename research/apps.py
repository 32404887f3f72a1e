from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ResearchConfig(AppConfig):
    name = "research"
    verbose_name = _("Research")

    def ready(self) -> None:
        from classroom.people.rosters.merging import learners_merging
        from research.consent.merging import check_consent, keep_one_form_order

        learners_merging.connect(check_consent)
        learners_merging.connect(keep_one_form_order)
