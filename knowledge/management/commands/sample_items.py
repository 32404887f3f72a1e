from argparse import ArgumentParser
from typing import Any

from core.errors import Refusal
from core.processes.commands import ProductCommand, has_pending_migrations
from core.tables import clean
from knowledge.items.samples import shipped_samples, stored_samples
from knowledge.models import STARTER_CURRICULUM

MAX_COUNT = 1000


class Command(ProductCommand):
    help = "Print questions of each concept, for review. Nothing is stored."
    needs_database = False
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--curriculum", default=STARTER_CURRICULUM, metavar="NAME")
        parser.add_argument("--count", type=int, default=3, metavar="N", help="questions of each concept")
        parser.add_argument("--json", action="store_true", help="print a JSON object on each line")

    def handle(self, *, curriculum: str, count: int, **options: Any) -> None:
        if not 1 <= count <= MAX_COUNT:
            raise Refusal(f"--count must be from 1 to {MAX_COUNT}.")
        if not has_pending_migrations():
            samples = stored_samples(clean(curriculum), count)
        elif clean(curriculum) == STARTER_CURRICULUM:
            samples = shipped_samples(count)
        else:
            raise Refusal("The database is not up to date: run the migrate command first.")
        for sample in samples:
            if options["json"]:
                self.print_json(sample)
            else:
                self.stdout.write(_as_text(sample))


def _as_text(sample: dict[str, Any]) -> str:
    lines = [f"[{sample['concept']}] {sample['question']}"]
    lines += ["  (with a figure)"] if sample["figure"] else []
    lines += [f"  Hint: {hint}" for hint in sample["hints"]]
    lines += [f"  Mistake: {each['answer']} ({each['name']})" for each in sample["mistakes"]]
    return "\n".join([*lines, f"  Answer: {sample['answer']}", "\n"])
