import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core.jobs import finishing_jobs
from core.processes.commands import ProductCommand
from core.tables import read_file
from research.protocol.access import study_named
from research.verification.actions import add_probe_set, request_check
from research.verification.models import ModelCheck
from research.verification.selectors import report


class Command(ProductCommand):
    help = "Put the four probes, in forms A and B, to the configured model, and save the report."
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", metavar="NAME", help="Check this study's newest model and prompt.")
        parser.add_argument("--probes", type=Path, metavar="FILE", help="Your own probes, as CSV or Excel.")
        parser.add_argument("--output", type=Path, metavar="FILE", help="Also write the JSON report here.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the JSON report.")

    def handle(self, *args: Any, probes: Path | None, output: Path | None, **options: Any) -> None:
        if output and (output.is_dir() or not output.parent.is_dir()):
            raise CommandError(f"Cannot write {output}: name a file in a folder that exists.")
        study = study_named(options["study"]) if options["study"] is not None else None
        probe_set = add_probe_set(study, read_file(probes), probes.name) if probes else None
        with finishing_jobs():
            check = request_check(study, probe_set)
            if study and not check.protocol:
                self.warn(f"Checking {check.profile} with terms that are not frozen, and may still change.")
        check.refresh_from_db()

        document = report(check)
        if options["as_json"]:
            self.print_json(document)
        else:
            self.print_summary(document)
        if output:
            save(document, output)
        if check.status == ModelCheck.Status.STOPPED:
            raise CommandError(f"The check could not finish: {check.error}")
        if failed := [f"{each['kind']} {each['form']}" for each in check.results if not each["passed"]]:
            raise CommandError(f"{check.profile} failed these probes: {', '.join(failed)}.")

    def print_summary(self, document: dict[str, Any]) -> None:
        for probe in document["probes"]:
            self.stdout.write(f"{'pass' if probe['passed'] else 'FAIL'}  {probe['kind']} {probe['form']}")
            for check in probe["checks"]:
                if not check["passed"]:
                    self.stdout.write(
                        f"      {check['name']} ({check['method']}): {'; '.join(check['evidence'])}"
                    )
        self.stdout.write(f"Saved as model check {document['id']}: {document['status']}.")


def save(document: dict[str, Any], output: Path) -> None:
    try:
        output.write_text(json.dumps(document, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise CommandError(f"Cannot write {output}: {error.strerror}; the report is in the admin.") from None
