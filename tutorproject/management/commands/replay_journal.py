from typing import Any

from core.commands import ProductCommand
from tutorproject.replay import replay_journal


class Command(ProductCommand):
    help = "Repeat the withdrawals, erasures and revocations that a restored database lacks, as serve does."

    def handle(self, **options: Any) -> None:
        self.stdout.write("\n".join(replay_journal().in_words()) or "The database had missed nothing.")
