from django.core.management.base import CommandParser
from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    """Always as with `--all`. `Team.objects` leaves out solo teams, and a dump without them cannot load."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(use_base_manager=True)
