from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class CalculatorsConfig(AppConfig):
    name = "knowledge.calculators"
    verbose_name = _("Calculators")

    def ready(self) -> None:
        post_migrate.connect(_finish_migration, sender=self)


def _finish_migration(**kwargs: Any) -> None:
    from knowledge.calculators.actions import seed_tax_rules
    from knowledge.calculators.models import TaxRule

    if TaxRule._meta.db_table in connection.introspection.table_names():
        seed_tax_rules()
