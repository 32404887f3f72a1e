from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from core.processes.commands import ProductCommand
from knowledge.graph_copy.actions import rebuild_copy


class Command(ProductCommand):
    help = "Rebuild the copy of the prerequisite graph in Neo4j."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, **options: Any) -> None:
        copied = rebuild_copy()
        if options["json"]:
            self.print_json(asdict(copied))
        else:
            self.stdout.write(f"Neo4j now has {copied.concepts} concepts and {copied.edges} prerequisites.")
