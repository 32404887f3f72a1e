from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classroom.people.selectors import classroom_named
from core.errors import Refusal
from core.processes.commands import ProductCommand
from research.export.chains import Verdict, heads_in, verify
from research.protocol.access import study_named


class Command(ProductCommand):
    help = "Check each classroom's event chain, and that stored texts still match their events' digests."

    def add_arguments(self, parser: CommandParser) -> None:
        chosen = parser.add_mutually_exclusive_group()
        chosen.add_argument("--classroom", metavar="NAME")
        chosen.add_argument("--study", metavar="NAME")
        parser.add_argument(
            "--against",
            type=Path,
            metavar="ARCHIVE",
            help="an earlier export, whose last events must still stand",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        classrooms = None
        if options["classroom"]:
            classrooms = [classroom_named(options["classroom"])]
        elif options["study"]:
            classrooms = list(study_named(options["study"]).classrooms.order_by("pk"))
        verdicts = verify(classrooms, heads_in(Path(options["against"])) if options["against"] else None)

        broken = [verdict for verdict in verdicts if verdict.fault]
        if options["json"]:
            self.print_json({"ok": not broken, "classrooms": [_as_json(verdict) for verdict in verdicts]})
        else:
            self.stdout.write("\n".join(map(_as_line, verdicts)) or "There is no classroom to check.")
        if broken:
            raise Refusal(_as_line(broken[0]))


def _as_line(verdict: Verdict) -> str:
    head, fault = verdict
    return f"{head.classroom}: {fault.message if fault else f'{head.serial:,} events, whole.'}"


def _as_json(verdict: Verdict) -> dict[str, Any]:
    head, fault = verdict
    return {
        "classroom": head.classroom,
        "classroom_id": head.classroom_id,
        "events": head.serial,
        "head": head.hash,
        "ok": fault is None,
        "first_broken": fault._asdict() if fault else None,
    }
