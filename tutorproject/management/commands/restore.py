from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from core import journal
from core.database.connections import connect_directly
from core.processes.commands import ProductCommand
from tutorproject.backups.after_restore import about_being_a_copy
from tutorproject.backups.old_copies import holds_text_erased_since
from tutorproject.backups.replay import Replayed, replay_journal
from tutorproject.backups.restoring import ARCHIVED_ENV, ENV, restore
from tutorproject.server import home_marks


class Command(ProductCommand):
    help = "Put a backup into the data folder and the database. Stop the server first."
    needs_database = False
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an archive, or a .sqlite3 copy from the backups folder")
        parser.add_argument("--replace", action="store_true", help="set aside the school that is there")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        connect_directly(timeout_seconds=10)  # A pool's idle connections would look like a running server.
        restored = restore(file, replace=replace)
        # An older release's backup is left for that release to use, unless it would show erased text again.
        if restored.needs_upgrade and holds_text_erased_since(restored.manifest.made_at):
            self.warn("The backup is from an older release, and is upgraded now to repeat later erasures.")
            call_command("migrate", interactive=False, verbosity=0, backup=False)
            restored = restored._replace(needs_upgrade=False)
        has_no_journal = not journal.path().exists()
        changes, has_another = (Counter[str](), False) if restored.needs_upgrade else replay_journal()
        for line in Replayed(changes, lacks_its_journal=has_no_journal or has_another).in_words():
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
        if (settings.TUTORGATE_HOME / home_marks.COPY).exists():
            self.warn(" ".join(about_being_a_copy()))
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
