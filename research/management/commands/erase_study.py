from typing import Any

from research.consent.commands import ErasingCommand
from research.protocol.access import study_named


class Command(ErasingCommand):
    help = "Erase all free text of a study's classrooms, for good. Confirm with the study's name."

    def handle(self, *args: Any, **options: Any) -> None:
        self.erase(study_named(options["study"]), None, options)
