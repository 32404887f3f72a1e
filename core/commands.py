import json
from contextlib import nullcontext
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation

from core.errors import Refusal
from core.jobs import finishing_jobs


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class ProductCommand(BaseCommand):
    """A command that speaks English and ends a refusal with one sentence instead of a traceback."""

    needs_database = True
    finishes_its_jobs = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.needs_database and has_pending_migrations():
            raise CommandError("The database is not up to date: run the migrate command first.")
        with translation.override("en"):
            try:
                with finishing_jobs() if self.finishes_its_jobs else nullcontext():
                    return super().execute(*args, **options)
            except Refusal as refusal:
                raise CommandError(str(refusal)) from refusal

    def print_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))

    def warn(self, message: str) -> None:
        self.stderr.write(message, self.style.WARNING)
