from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils import timezone

from core.errors import Refusal
from core.journal import backup_register
from core.processes.commands import ProductCommand
from tutorproject.backups import sqlite
from tutorproject.backups.moving import move_to_postgres
from tutorproject.server import home_lock, home_marks


class Command(ProductCommand):
    help = "Copy the embedded database into an empty PostgreSQL database, and compare every table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL", help="postgres://user:password@host/database")

    def handle(self, *, url: str, **options: Any) -> None:
        try:
            with home_lock.exclusive(settings.TUTORGATE_HOME):
                moved = move_to_postgres(url)
                home_marks.mark_postgresql(settings.TUTORGATE_HOME)
        except home_lock.Held:
            raise Refusal(
                "Stop the server first: what it wrote during the move would be left behind."
            ) from None
        backup_register.register(sqlite.files()[0], timezone.now())  # From now on it is only a copy.
        for classroom in moved.broken_chains:
            self.warn(f"{classroom}'s event chain was broken before the move. Run verify_events.")
        self.stdout.write(
            f"Moved and compared {sum(moved.rows.values()):,} rows in {len(moved.rows)} tables; "
            f"Event chains that are whole: {moved.whole_chains:,}.\n"
            f"Set DATABASE_URL to that URL in {settings.TUTORGATE_HOME / '.env'}, where every command "
            "finds it. Keep that folder: it holds the uploads and the secret key.\n"
            f"If this was a rehearsal, delete {home_marks.POSTGRESQL} there instead, to stay on SQLite.\n"
            "The SQLite file stays there too, and erasures reach it. Delete it once you are sure."
        )
