from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from classroom.people.actions.classrooms import create_classroom
from classroom.people.rosters.actions import import_roster
from classroom.people.selectors import find_classroom
from core.processes.commands import ProductCommand
from core.tables import clean, read_file


class Command(ProductCommand):
    help = "Add learners by their codes and put them in teams, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A table with code[,team].")
        parser.add_argument("--classroom", required=True, metavar="NAME", help="Created if it is missing.")
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")

    def handle(self, *, file: Path, **options: Any) -> None:
        data, name = read_file(file), options["classroom"]
        with transaction.atomic():
            classroom = find_classroom(name) or create_classroom(clean(name))
            report = import_roster(classroom, data, file_name=file.name)
        for warning in report.warnings():
            self.warn(warning)
        if report.ignored:
            self.warn(f"Columns that are ignored and not stored: {', '.join(report.ignored)}")
        if options["json"]:
            self.print_json(report.counts())
        else:
            self.stdout.write(report.summary())
