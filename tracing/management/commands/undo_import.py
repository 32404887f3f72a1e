from argparse import ArgumentParser
from typing import Any

from core.errors import Refusal
from core.processes.commands import ProductCommand
from tracing.attempts.actions.undo import undo_import
from tracing.models import ImportBatch


class Command(ProductCommand):
    help = "Take back an import of answers or marks, and update mastery."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, help="As import_attempts and the list of imports give it.")

    def handle(self, *args: Any, number: int, **options: Any) -> None:
        if not (batch := ImportBatch.objects.filter(pk=number).first()):
            raise Refusal(f"There is no import number {number}.")
        undo_import(batch)
        self.stdout.write(f"The import {batch} into {batch.classroom} is undone.")
