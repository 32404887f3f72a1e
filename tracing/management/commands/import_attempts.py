from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classroom.people.learner_codes import name_new_learners
from core.processes.commands import ProductCommand
from core.tables import read_file
from tracing.attempts.actions.imports import import_attempts
from tracing.attempts.files.reading import some_of


class Command(ProductCommand):
    help = "Import learners' answers, fit BKT to them and update mastery."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            help="A table with student,skill,correct[,item,timestamp]; an ASSISTments, DataShop or three-line"
            " file; or a sheet with a row for each learner and a column for each question.",
        )
        parser.add_argument("--classroom", required=True, metavar="NAME", help="Created if it is missing.")
        parser.add_argument(
            "--curriculum",
            metavar="NAME",
            help="Whose ids the file has. By default the classroom's, or `default`.",
        )
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")

    def handle(self, *args: Any, file: Path, classroom: str, curriculum: str | None, **options: Any) -> None:
        batch = import_attempts(
            read_file(file),
            classroom_name=classroom,
            curriculum_name=curriculum,
            file_name=file.name,
            warn=self.warn,
        )
        for warning in batch.warnings():
            self.warn(warning)
        # List the new learners, since one may be a mistyped code, unless the whole class is new.
        if 0 < len(batch.added_learners) < batch.classroom.learners.count():
            added = batch.classroom.learners.filter(pk__in=batch.added_learners)
            self.warn(name_new_learners(added.values_list("code", flat=True)))
        outside = batch.attempts.filter(concept__is_placeholder=True).values_list("concept__name", flat=True)
        if names := sorted(outside.distinct()):
            self.warn(f"Skills that are in no imported graph ({len(names)}): {some_of(names)}")
        if options["json"]:
            self.print_json(
                {"imported": batch.imported, "duplicates": batch.duplicates, "skipped": batch.skipped}
            )
        else:
            self.stdout.write(batch.summary())
            self.stdout.write(f"To take it back: undo_import {batch.pk}")
