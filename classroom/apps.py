from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class ClassroomConfig(AppConfig):
    name = "classroom"
    verbose_name = _("Classrooms")

    def ready(self) -> None:
        from classroom.people import account_changes  # noqa: F401 (connects its receivers)

        post_migrate.connect(_finish_migration, sender=self)


def _finish_migration(**_signal: Any) -> None:
    from classroom.gate.triggers import install_triggers
    from classroom.lessons.courses import install_shipped_courses
    from core.processes.commands import has_pending_migrations

    install_triggers()
    if not has_pending_migrations():
        install_shipped_courses()
