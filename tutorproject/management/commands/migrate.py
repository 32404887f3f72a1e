from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS, connection

from core.errors import Refusal
from core.processes.commands import has_pending_migrations
from tutorproject.backups.snapshots import snapshot_before_migrating
from tutorproject.server import home_marks


class Command(migrate.Command):
    help = "Back up the database if it is about to change, then bring it up to date."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_false", dest="backup", help="if you have your own")

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        is_wanted = options["backup"] and options["database"] == DEFAULT_DB_ALIAS and not only_looks
        # Naming a migration may mean going back to it, which loses more than going forward.
        if is_wanted and (options["migration_name"] or has_pending_migrations()):
            try:
                copy = snapshot_before_migrating()
            except Refusal as refusal:
                raise CommandError(f"{refusal} Nothing was migrated.") from refusal
            if copy and options["verbosity"]:
                self.stdout.write(f"Backed up to {copy}.")
        super().handle(*args, **options)
        if connection.vendor == "postgresql" and not only_looks:
            home_marks.mark_postgresql(settings.TUTORGATE_HOME)
