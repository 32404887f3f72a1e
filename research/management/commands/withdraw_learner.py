from argparse import ArgumentParser
from typing import Any

from classroom.models import Learner
from core.errors import Refusal
from core.tables import clean
from research.consent.commands import ErasingCommand
from research.protocol.access import study_named


class Command(ErasingCommand):
    help = "Record a learner's withdrawal and erase the text, for good. Confirm with the learner's code."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--learner", required=True, metavar="CODE")
        parser.add_argument("--classroom", metavar="NAME", help="Needed when two classrooms use the code.")
        parser.add_argument("--school", metavar="NAME", help="Needed when those share their name too.")

    def handle(self, *args: Any, **options: Any) -> None:
        study, code = study_named(options["study"]), clean(options["learner"])
        learners = Learner.objects.filter(classroom__study=study, code=code)
        for option, lookup in [("classroom", "classroom__name"), ("school", "classroom__school__name")]:
            if options[option]:
                learners = learners.filter(**{lookup: clean(options[option])})
        if not learners:
            raise Refusal(f"There is no learner with the code “{code}” there.")
        if len(learners) > 1:
            raise Refusal(f"Several classrooms use the code “{code}”: add --classroom, or --school too.")
        self.erase(study, learners[0], options)
