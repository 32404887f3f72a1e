from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class SavingsConfig(AppConfig):
    name = "knowledge.library.savings"
    verbose_name = _("Savings")

    def ready(self) -> None:
        from knowledge.library.savings.actions import read_paper
        from knowledge.library.signals import document_ready

        document_ready.connect(read_paper)
        post_migrate.connect(_finish_migration, sender=self)


def _finish_migration(**_signal: Any) -> None:
    from core.processes.commands import has_pending_migrations
    from knowledge.library.savings.actions import read_outdated_papers

    if not has_pending_migrations():
        read_outdated_papers()
