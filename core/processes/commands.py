import json
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation

from core.errors import Refusal
from core.jobs import finishing_jobs
from core.language import ReadingModels, Role
from core.web.reading_troubles import REASONS, remedy


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _continuing(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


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

    def fetch_reading_models(self, *roles: Role, models: ReadingModels | None = None) -> None:
        """Download the enabled models that are missing, with progress on standard error."""
        models = models or settings.READING_MODELS
        for role in models.missing(roles):
            self._fetch(models, role)

    def try_fetching_reading_models(self, *roles: Role) -> None:
        """For a command that can do its work without them, if less well."""
        try:
            self.fetch_reading_models(*roles)
        except Refusal as refusal:
            self.warn(str(refusal))

    def _fetch(self, models: ReadingModels, role: Role) -> None:
        from tqdm import tqdm

        from core.language.downloads import FetchFailed, fetch

        bar: tqdm | None = None

        def show(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:  # Created late, so that an early refusal prints no empty bar.
                pause = 0.1 if self.stderr.isatty() else 5
                bar = tqdm(
                    desc=f"Downloading the {role} model",
                    total=total,
                    initial=done,
                    unit="B",
                    unit_scale=True,
                    mininterval=pause,
                    file=self.stderr._out,
                )
            bar.update(done - bar.n)

        try:
            fetch(models, role, show)
        except FetchFailed as failure:
            reason, advice = str(REASONS[failure.trouble]), remedy(failure.trouble, role)
            raise Refusal(
                f"The {role} model is missing ({_continuing(reason).rstrip('.')}): {_continuing(advice)}"
            ) from failure
        finally:
            if bar is not None:
                bar.close()

    def warn(self, message: str) -> None:
        self.stderr.write(message, self.style.WARNING)
