from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import translation

from core.database.connections import connect_directly
from core.processes.commands import ProductCommand
from tutorproject.doctor.findings import TIMEOUT_SECONDS, Finding
from tutorproject.doctor.report import TITLES, examine


class Command(ProductCommand):
    help = (
        "Check the database, migrations, workers, Redis, chat and reading models, graph, Langfuse and disk."
    )
    needs_database = False
    finishes_its_jobs = False
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--language", choices=sorted(dict(settings.LANGUAGES)), default="en")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, language: str, **options: Any) -> None:
        connect_directly(TIMEOUT_SECONDS)
        with translation.override(language):
            found = examine()
            failed = [name for name, finding in found.items() if finding.has_failed]
            if options["json"]:
                checks = {name: asdict(finding) for name, finding in found.items()}
                self.print_json({"ok": not failed, "checks": checks})
            else:
                for name, finding in found.items():
                    self._print(str(TITLES[name]), finding)
        self.stdout.flush()
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")

    def _print(self, title: str, finding: Finding) -> None:
        detail = f" ({finding.detail})" if finding.detail else ""
        self.stdout.write(f"[{finding.status.label}] {title}: {finding.summary}{detail}")
        if finding.fix:
            self.stdout.write(f"    → {finding.fix}")
