from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class GraphCopyConfig(AppConfig):
    name = "knowledge.graph_copy"

    def ready(self) -> None:
        pre_migrate.connect(_start_migration, sender=self)
        post_migrate.connect(_finish_migration, sender=self)


def _start_migration(*, plan: list[Any], **_signal: Any) -> None:
    from knowledge.graph_copy.triggers import drop_triggers

    if plan:
        drop_triggers()  # SQLite cannot rebuild a table that a trigger writes to.


def _finish_migration(**_signal: Any) -> None:
    from core.processes.commands import has_pending_migrations
    from knowledge.graph_copy.actions import start_following

    if not has_pending_migrations():
        start_following()
