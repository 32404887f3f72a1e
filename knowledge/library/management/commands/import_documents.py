from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from core.errors import Refusal
from core.jobs import finishing_jobs
from core.language import Role
from core.processes.commands import ProductCommand
from knowledge.library import actions
from knowledge.library.explanations import explain
from knowledge.library.folders import files_in
from knowledge.library.models import Document, Library, SameName, Status
from knowledge.library.reading.base import MAX_BYTES, tidy
from knowledge.library.versions import Names

HOW_TO_DECIDE = "Decide on the library's page, or import again with --same-name replace or --same-name keep."


class Command(ProductCommand):
    help = "Add a document, or a folder of them with its subfolders, to a library."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, help="a PDF, HWPX, HWP, DOCX, Markdown or text file, or a folder"
        )
        parser.add_argument("--library", required=True, metavar="NAME", help="made if it does not exist")
        parser.add_argument(
            "--same-name",
            choices=[SameName.ASK.value, SameName.REPLACE.value, SameName.KEEP.value],
            default=SameName.ASK.value,
            help="for a changed file whose name the library has from elsewhere: hold it until the teacher "
            "decides (the default), replace the old one, or keep both",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if not path.exists():
            raise Refusal(f"There is no file or folder at {path}.")
        if not (files := files_in(path)):
            raise Refusal(f"There are no files in {path}.")
        self.try_fetching_reading_models(Role.EMBEDDING)
        library = actions.library_named(options["library"])
        known = set(library.documents.filter(status=Status.READY).values_list("pk", flat=True))
        imported, unchanged, usable = 0, 0, False
        failed: list[dict[str, str]] = []
        seen: set[int] = set()
        origins = set(map(_origin_of, files))
        for file in tqdm(files, unit="file", disable=None, leave=False):
            try:
                document = _import(
                    library, file, _rule_for(library, file, origins, SameName(options["same_name"]))
                )
            except OSError as error:
                failed.append({"file": tidy(file.name), "reason": f"It cannot be opened: {error.strerror}."})
                continue
            usable |= not document.is_unusable and document.status != Status.WAITING
            if document.status == Status.REPLACED:
                unchanged += 1
            elif document.status == Status.HELD:
                failed.append({"file": document.name, "reason": f"{explain(document)} {HOW_TO_DECIDE}"})
            elif document.status != Status.READY:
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
        for document in Names(library).undecided():
            if document.status == Status.READY and document.pk in seen:
                self.warn(f"{document.name}: Another document has the same name. Both are searched.")
        if options["json"]:
            self.print_json({"imported": imported, "unchanged": unchanged, "failed": failed})
        else:
            self.stdout.write(f"Imported {imported}, already there {unchanged}, failed {len(failed)}.")
            for failure in failed:
                self.stdout.write("{file}: {reason}".format(**failure))
        if not usable:
            raise Refusal("No document could be used.")


def _origin_of(file: Path) -> str:
    return tidy(str(file.resolve()))


def _rule_for(library: Library, file: Path, origins: set[str], asked: SameName) -> SameName:
    """In one import, “June/notice.pdf” and “July/notice.pdf” are taken for two documents."""
    origin = _origin_of(file)
    namesakes = [each for each in Names(library).searched_as(tidy(file.name)) if each.origin != origin]
    folder = Path(origin).parent
    are_siblings = all(each.origin in origins and Path(each.origin).parent != folder for each in namesakes)
    return SameName.MENTION if namesakes and are_siblings and asked != SameName.KEEP else asked


def _import(library: Library, file: Path, same_name: SameName) -> Document:
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    with finishing_jobs():
        document = actions.add_document(
            library, file.name, data, origin=_origin_of(file), same_name=same_name
        )
        if document.queued or document.status == Status.DAMAGED:  # Perhaps an import was cut off.
            actions.reindex(document)
    document.refresh_from_db()
    return document
