from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings

from core.errors import Refusal
from core.language import Model, ReadingModels, Role
from core.processes.commands import ProductCommand


class Command(ProductCommand):
    help = "Download the reading models."
    needs_database = False
    finishes_its_jobs = False
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--to",
            type=Path,
            metavar="FOLDER",
            help="to carry to a computer with no internet, and name there in READING_MODELS_FOLDER",
        )

    def handle(self, *, to: Path | None, **options: Any) -> None:
        models: ReadingModels = settings.READING_MODELS
        roles = [role for role in Role if models[role].is_on]
        if not roles:
            raise Refusal("The reading models are switched off: remove READING_MODELS=off first.")
        if to and to.expanduser().is_file():
            raise Refusal(f"{to} is a file: give --to a folder.")
        if to:
            models = _kept_in(to.expanduser().resolve(), models)
        self.fetch_reading_models(*roles, models=models)
        for role in roles:
            self.stdout.write(f"{role}: {models[role].folder}")


def _kept_in(folder: Path, models: ReadingModels) -> ReadingModels:
    """A model that is not from the hub stays where it is."""
    moved = {
        role: Model.named(model.name, role, folder) if model.repository else model
        for role, model in models.models.items()
    }
    return replace(models, models=moved)
