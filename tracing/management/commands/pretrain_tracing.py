from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from core.processes.commands import ProductCommand
from tracing.bkt.transformer import BKTransformer
from tracing.bkt.transformer.config import PRETRAINING
from tracing.bkt.transformer.model import SHIPPED_WEIGHTS
from tracing.versions.actions.training import MAX_SEED

FEWEST_ANSWERS = 1_000
MOST_ANSWERS = 20_000_000  # They are all held in memory.


class Command(ProductCommand):
    help = "Pretrain BKTransformer on simulated learners. By default it makes the shipped weights again."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--to", type=Path, metavar="FILE", help="Instead of replacing the shipped weights."
        )
        parser.add_argument(
            "--answers", type=int, default=PRETRAINING.budget, metavar="N", help="How many to simulate."
        )
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *args: Any, to: Path | None, answers: int, seed: int, **options: Any) -> None:
        to = to or SHIPPED_WEIGHTS
        if not 0 <= seed <= MAX_SEED:
            raise CommandError(f"The seed must be between 0 and {MAX_SEED}.")
        if not FEWEST_ANSWERS <= answers <= MOST_ANSWERS:
            raise CommandError(
                f"The number of answers must be between {FEWEST_ANSWERS:,} and {MOST_ANSWERS:,}."
            )
        if to.is_dir() or not to.parent.is_dir():
            raise CommandError(f"Cannot write {to}: name a file in a folder that exists.")

        with tqdm(desc="Pretraining", total=100, unit="%", leave=False, disable=None) as bar:
            model = BKTransformer.pretrain(
                seed=seed, answers=answers, progress=lambda share: bar.update(round(100 * share) - bar.n)
            )
        try:
            to.write_bytes(model.to_bytes())
        except OSError as error:
            raise CommandError(f"Cannot write {to}: {error.strerror}.") from None
        loss = model.epochs[-1].validation_loss
        self.stdout.write(f"Wrote {to}. Its log loss on held-out simulated learners is {loss:.4f}.")
