import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from classroom.labelling import classify_reason, inspect_answer, screen
from core.commands import ProductCommand
from core.decoding import decode
from core.tables import limits, read_file

CLASSIFIERS: dict[str, Callable[[str], str | bool]] = {
    "asked-back": lambda text: inspect_answer(text).asked_back,
    "advice": lambda text: inspect_answer(text).gave_advice,
    "reason": classify_reason,
    "screening": lambda text: screen(text).label,
}
MAX_CHARACTERS = 100_000


class Command(ProductCommand):
    help = "Label texts as the classroom does, to check a classifier against coded samples."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("classifier", choices=CLASSIFIERS)
        parser.add_argument("file", type=Path, help="A JSON object with `text` on each line.")

    def handle(self, *args: Any, classifier: str, file: Path, **options: Any) -> None:
        # Every line is checked first, so that half a result is never taken for the whole.
        samples = list(read_samples(file))
        if not samples:
            raise CommandError(f"{file.name} is empty.")
        for sample in samples:
            self.print_json(sample | {"label": CLASSIFIERS[classifier](sample["text"])})


def read_samples(file: Path) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_lines(file), start=1):
        # Where files were joined, a byte-order mark starts a later line too.
        if text := line.decode().replace("\ufeff", "").strip():
            yield parse_sample(text, f"Line {number} of {file.name}")


def read_lines(file: Path) -> list[bytes]:
    data = read_file(file)
    limits.check_size(len(data))
    text = decode(data)
    if text is None or text.startswith("PK\x03"):  # A workbook is a ZIP file.
        raise CommandError(f"{file.name} is not a text file: save it as JSON lines in UTF-8.")
    return text.encode().splitlines()


def parse_sample(line: str, place: str) -> dict[str, Any]:
    try:
        sample = json.loads(line, strict=False)
        json.dumps(sample, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise CommandError(f"{place} holds half of a character, such as an emoji that was cut.") from None
    except (ValueError, RecursionError):
        sample = None
    if not isinstance(sample, dict):
        raise CommandError(f'{place} is not a JSON object: write each on one line, like {{"text": "…"}}.')
    if not isinstance(sample.get("text"), str):
        raise CommandError(f'{place} needs a "text" that is a string.')
    if len(sample["text"]) > MAX_CHARACTERS:
        raise CommandError(f"{place} has a text of more than {MAX_CHARACTERS:,} characters.")
    return sample
