from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.template.defaultfilters import pluralize

from core.journal import backup_register
from core.processes.commands import ProductCommand
from tutorproject.backups.making import back_up


class Command(ProductCommand):
    help = "Write the database and the data folder to one archive. The server may keep running."
    needs_database = False  # An older release's database is backed up as it is.
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the archive to write, such as school.zip")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, **options: Any) -> None:
        manifest = back_up(file)
        where = file.expanduser().resolve()  # Whoever typed a bare name has to find the file next.
        if not backup_register.is_known(where, manifest.made_at):
            self.warn("The data folder's disk is full, so erasures' receipts will not name this backup.")
        for name in manifest.missing_files:
            self.warn(f"The database names {name}, but that file is gone from the data folder.")
        count = len(manifest.files) - 1
        if options["json"]:
            self.print_json({"file": str(file), "files": count, "missing_files": manifest.missing_files})
        else:
            self.stdout.write(f"Wrote {where}: the database and {count:,} other file{pluralize(count)}.")
            self.stdout.write("It holds pupils' text and the server's keys. Keep it private.")
