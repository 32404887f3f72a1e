from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class KnowledgeConfig(AppConfig):
    name = "knowledge"
    verbose_name = _("Knowledge")

    def ready(self) -> None:
        post_migrate.connect(_finish_migration, sender=self)


def _finish_migration(**_signal: Any) -> None:
    from core.processes.commands import has_pending_migrations
    from knowledge.curricula.starter import install_starter_curriculum

    if not has_pending_migrations():
        install_starter_curriculum()
