from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from core.commands import ProductCommand
from core.tables import clean
from knowledge.models import Curriculum
from tracing.actions import activate_version, train_classic
from tracing.models import ModelVersion
from tracing.selectors import attempts_in

MAX_SEED = 2**31 - 1


class Command(ProductCommand):
    help = "Train on the stored attempts and register a model version for each curriculum that has any."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", required=True, choices=ModelVersion.Kind.values)
        parser.add_argument("--curriculum", metavar="NAME", help="Train only this curriculum.")
        parser.add_argument("--seed", type=int, default=0, help="Chooses the random restarts.")

    def handle(self, *args: Any, curriculum: str | None, seed: int, **options: Any) -> None:
        if not 0 <= seed <= MAX_SEED:
            raise CommandError(f"The seed must be between 0 and {MAX_SEED}.")
        for chosen in self._curricula(curriculum):
            version = train_classic(chosen, seed=seed)
            state = "now in use" if activate_version(version) else "not in use, since another was chosen"
            self.stdout.write(
                f"{chosen}: {version}, fitted to {version.attempts} attempts"
                f" on {version.parameters.count()} concepts; {state}."
            )

    def _curricula(self, name: str | None) -> list[Curriculum]:
        if name is None:
            found = [
                curriculum for curriculum in Curriculum.objects.all() if attempts_in(curriculum).exists()
            ]
            problem = "There are no attempts to train on; run import_attempts first."
        else:
            found = list(Curriculum.objects.filter(name=clean(name)))
            problem = f"There is no curriculum named “{name}”."
        if not found:
            raise CommandError(problem)
        return found
