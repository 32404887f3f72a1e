from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from tqdm import tqdm

from classroom.labelling.training.examples import FOLDER, read_examples
from core.language import Role
from core.processes.commands import ProductCommand


class Command(ProductCommand):
    help = "Train the screening weights on labelled lines. By default it replaces the shipped ones."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--examples", type=Path, metavar="FOLDER", help="Instead of the shipped lines.")
        parser.add_argument(
            "--to", type=Path, metavar="FILE", help="Instead of replacing the shipped weights."
        )
        parser.add_argument(
            "--topic",
            metavar="NAME",
            help="Go on from the shipped weights with the NAME.LANGUAGE.txt files, instead of starting anew.",
        )
        parser.add_argument("--passes", type=int, default=2, choices=range(1, 21), metavar="N")
        parser.add_argument("--seed", type=int, default=0)

    def handle(
        self,
        *args: Any,
        examples: Path | None,
        to: Path | None,
        topic: str | None,
        passes: int,
        seed: int,
        **options: Any,
    ) -> None:
        from classroom.labelling.training.fitting import fit  # These load PyTorch.
        from core.language.screener import LABELS, SHIPPED_WEIGHTS

        examples, to = examples or FOLDER, to or SHIPPED_WEIGHTS
        lines = read_examples(examples)
        if {line.label for line in lines} != set(LABELS):
            raise CommandError(
                f"{examples} needs these folders, each with NAME.LANGUAGE.txt files: {', '.join(LABELS)}."
            )
        if topic is not None and topic not in {line.topic for line in lines}:
            raise CommandError(f"{examples} has no lines in a file named {topic}.LANGUAGE.txt.")
        if not to.parent.is_dir():
            raise CommandError(f"There is no folder {to.parent}.")
        if (encoder := settings.READING_MODELS[Role.SCREENING].folder) is None:
            raise CommandError("The reading models are switched off.")
        self.fetch_reading_models(Role.SCREENING)

        with tqdm(desc="Training", unit="step", mininterval=5, file=self.stderr._out) as bar:

            def report(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            fit(encoder, lines, passes=passes, seed=seed, report=report, topic=topic).save(to)
        self.stdout.write(f"Trained on {len(lines):,} lines: {to}")
