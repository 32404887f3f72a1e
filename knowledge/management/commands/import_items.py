from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from classroom.models import User
from core.errors import Refusal
from core.processes.commands import ProductCommand
from core.tables import clean, read_file
from knowledge.items.actions.item_import import import_items
from knowledge.models import DEFAULT_CURRICULUM, Curriculum


class Command(ProductCommand):
    help = "Import questions for a curriculum's concepts, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="columns concept,question,answer[,id,kind,choices,unit,form,solution]"
        )
        parser.add_argument("--curriculum", default=DEFAULT_CURRICULUM, metavar="NAME")
        parser.add_argument("--teacher", metavar="USERNAME", help="the items' owner; without it, shared")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *, file: Path, teacher: str | None, **options: Any) -> None:
        name = clean(options["curriculum"])
        if not (curriculum := Curriculum.objects.filter(name=name).first()):
            raise Refusal(_("No curriculum is named “%(name)s”.") % {"name": name})
        by = User.objects.filter(username=teacher).first()
        if teacher and not by:
            raise Refusal(_("No teacher signs in as “%(name)s”.") % {"name": teacher})
        report = import_items(read_file(file), curriculum=curriculum, file_name=file.name, by=by)
        if options["json"]:
            self.print_json(vars(report))
        else:
            self.stdout.write(report.summary())
