from argparse import ArgumentParser
from typing import Any

from core.processes.commands import ProductCommand
from knowledge.library.health import Health, health_of
from knowledge.library.selectors import existing_library, listed_libraries


class Command(ProductCommand):
    help = "Show what each library holds, and which of its documents cannot be used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--library", metavar="NAME", help="this library alone")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        libraries = [existing_library(options["library"])] if options["library"] else listed_libraries()
        reports = [health_of(library) for library in libraries]
        if options["json"]:
            self.print_json({"libraries": [_as_json(health) for health in reports]})
            return
        if not reports:
            self.stdout.write("There are no libraries yet. import_documents makes one.")
        for health in reports:
            self.stdout.write(
                f"{health.library}: searched {len(health.searched)} of {len(health.entries)}, "
                f"pages {health.pages}, chunks {health.chunks}, waiting {health.queued}"
            )
            for entry in health.entries:
                if entry.note:
                    self.stdout.write(f"  {entry.document}: {entry.note}")


def _as_json(health: Health) -> dict[str, Any]:
    return {
        "name": health.library.name,
        "open_to": [classroom.name for classroom in health.library.classrooms.all()],
        "statuses": health.statuses,
        "pages": health.pages,
        "chunks": health.chunks,
        "documents": [
            {
                "file": entry.document.name,
                "status": entry.document.status,
                "pages": entry.document.page_count,
                "pages_without_text": entry.document.pages_without_text,
                "chunks": entry.chunks,
                "characters": entry.characters,
                "summary_source": entry.document.summary_source,
                "note": entry.note,
            }
            for entry in health.entries
        ],
    }
