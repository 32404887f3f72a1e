from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from core.processes.commands import ProductCommand
from research.consent.sheet import sheet_for
from research.protocol.access import study_named


class Command(ProductCommand):
    help = "Print what this server stores and sends, as a page for an ethics or school committee."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--study", metavar="NAME", help="Without it, describe the server's default set-up."
        )
        parser.add_argument("--language", choices=list(dict(settings.LANGUAGES)), default="en")
        parser.add_argument("--json", action="store_true", help="Instead of HTML.")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"]) if options["study"] else None
        with translation.override(options["language"]):
            sheet = sheet_for(study)
            if options["json"]:
                self.print_json(asdict(sheet))
            else:
                self.stdout.write(render_to_string("research/consent/sheet.html", {"sheet": sheet}))
