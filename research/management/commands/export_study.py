from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from core.language import SCREENING_ROLES
from core.processes.commands import ProductCommand
from research.export.actions import export_to_file
from research.protocol.access import study_named


class Command(ProductCommand):
    help = "Write a study's tables (CSV, XLSX, SPSS), dictionary, checksums and methods appendix to a ZIP."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the ZIP file to write")
        parser.add_argument("--study", required=True, metavar="NAME")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        study = study_named(options["study"])
        self.try_fetching_reading_models(*SCREENING_ROLES)  # Unscreened text is withheld.
        built = export_to_file(study, path)
        if not built.learners:
            self.warn("No consent is on record, so the export holds no learner and no team's text.")
        if options["json"]:
            self.print_json(
                {"file": str(path), "bytes": built.size, "sha256": built.sha256, "tables": built.rows}
            )
        else:
            rows = sum(built.rows.values())
            self.stdout.write(
                f"Wrote {path}: {len(built.rows)} tables, {rows:,} rows, SHA-256 {built.sha256}"
            )
