from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from core.commands import ProductCommand
from core.errors import Refusal
from core.jobs import finishing_jobs
from knowledge.library import actions
from knowledge.library.explanations import explain
from knowledge.library.folders import files_in
from knowledge.library.models import Document, Library, Status
from knowledge.library.reading.base import MAX_BYTES, tidy


class Command(ProductCommand):
    help = "Add a document, or a folder of them with its subfolders, to a library."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, help="a PDF, HWPX, HWP, DOCX, Markdown or text file, or a folder"
        )
        parser.add_argument("--library", required=True, metavar="NAME", help="made if it does not exist")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if not path.exists():
            raise Refusal(f"There is no file or folder at {path}.")
        if not (files := files_in(path)):
            raise Refusal(f"There are no files in {path}.")
        library = actions.library_named(options["library"])
        known = set(library.documents.filter(status=Status.READY).values_list("pk", flat=True))
        imported, unchanged, usable = 0, 0, False
        failed: list[dict[str, str]] = []
        seen: set[int] = set()
        for file in tqdm(files, unit="file", disable=None, leave=False):
            try:
                document = _import(library, file)
            except OSError as error:
                failed.append({"file": tidy(file.name), "reason": f"It cannot be opened: {error.strerror}."})
                continue
            usable |= document.status in (Status.READY, Status.DUPLICATE)
            if document.status != Status.READY:
                failed.append({"file": document.name, "reason": explain(document)})
            elif document.pk in seen:
                failed.append(
                    {"file": document.name, "reason": "This is a duplicate of a file in another folder."}
                )
            elif document.pk in known:
                unchanged += 1
            else:
                imported += 1
                if note := explain(document):
                    self.warn(f"{document.name}: {note}")
            seen.add(document.pk)
        if options["json"]:
            self.print_json({"imported": imported, "unchanged": unchanged, "failed": failed})
        else:
            self.stdout.write(f"Imported {imported}, already there {unchanged}, failed {len(failed)}.")
            for failure in failed:
                self.stdout.write("{file}: {reason}".format(**failure))
        if not usable:
            raise Refusal("No document could be used.")


def _import(library: Library, file: Path) -> Document:
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    with finishing_jobs():
        document = actions.add_document(library, file.name, data, origin=tidy(str(file.resolve())))
        if document.queued or document.status == Status.DAMAGED:  # Perhaps an import was cut off.
            actions.reindex(document)
    document.refresh_from_db()
    return document
