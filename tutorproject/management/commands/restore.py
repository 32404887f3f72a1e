from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from core.commands import ProductCommand
from core.connections import connect_directly
from tutorproject.backups.restoring import ARCHIVED_ENV, ENV, restore
from tutorproject.replay import replay_journal


class Command(ProductCommand):
    help = "Put a backup into the data folder and the database. Stop the server first."
    needs_database = False
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an archive, or a .sqlite3 copy from the backups folder")
        parser.add_argument("--replace", action="store_true", help="set aside the school that is there")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        connect_directly(timeout_seconds=10)  # A pool's spare connections would pass for a server's.
        restored = restore(file, replace=replace)
        if not restored.needs_upgrade:  # Otherwise serve replays, once it has migrated.
            for line in replay_journal().in_words():
                self.warn(line)
        made_at = timezone.localtime(restored.manifest.made_at)
        if restored.has_other_env:
            self.warn(f"The data folder keeps its own .env. The backup's is beside it, as {ARCHIVED_ENV}.")
        if restored.brought_env:
            self.warn(f"The backup's settings are now in force, from {settings.TUTORGATE_HOME / ENV}.")
        if restored.switched_off:
            self.warn(
                "These are commented out there, since another school may still be using what they name:"
                f" {', '.join(restored.switched_off)}."
            )
        if options["json"]:
            kept = str(restored.kept) if restored.kept else None
            self.print_json(
                {"made_at": made_at.isoformat(), "kept": kept, "needs_upgrade": restored.needs_upgrade}
            )
            return
        self.stdout.write(f"Restored the backup of {made_at:%Y-%m-%d %H:%M}.")
        if restored.kept:
            self.stdout.write(f"What it replaced is in {restored.kept}.")
        if restored.needs_upgrade:
            self.stdout.write("It is from an older release: serve or migrate will upgrade it.")
        self.stdout.write(
            "Withdrawals and erasures that this folder's journal does not list must be made again."
        )
