from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.processes.commands import ProductCommand
from core.tables import read_file
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.graph_copy.actions import request_copy
from knowledge.models import DEFAULT_CURRICULUM


class Command(ProductCommand):
    help = "Import concepts and their prerequisites, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "concepts",
            type=Path,
            help="columns id,name[,description,grade,standard], or a whole graph as AI-Hub's or CASE JSON",
        )
        parser.add_argument(
            "edges", type=Path, nargs="?", help="columns prerequisite,concept, unless the first file has them"
        )
        parser.add_argument("--curriculum", default=DEFAULT_CURRICULUM, metavar="NAME")
        parser.add_argument(
            "--replace-edges", action="store_true", help="remove the stored edges that the file lacks"
        )
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *, concepts: Path, edges: Path | None, **options: Any) -> None:
        report = import_graph(
            read_file(concepts),
            read_file(edges) if edges else None,
            curriculum_name=options["curriculum"],
            file_names=(concepts.name, edges.name if edges else ""),
            replace_edges=options["replace_edges"],
        )
        request_copy()
        for warning in report.warnings():
            self.warn(warning)
        if options["json"]:
            self.print_json(
                {"concepts": report.concepts, "edges": report.edges, "cycles": len(report.cycles)}
            )
        else:
            self.stdout.write(report.summary())
