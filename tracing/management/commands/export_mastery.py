from argparse import ArgumentParser
from typing import Any

from classroom.people.selectors import classroom_named
from core.processes.commands import ProductCommand
from tracing.mastery.exports import write_mastery


class Command(ProductCommand):
    help = "Print a classroom's mastery as CSV: learner,concept,attempts,p_know,level."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--classroom", required=True, metavar="NAME")

    def handle(self, *args: Any, classroom: str, **options: Any) -> None:
        write_mastery(self.stdout, classroom_named(classroom))
