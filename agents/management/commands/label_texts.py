import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from agents.assistant.grounding import is_supported
from classroom.labelling import classify_reason, inspect_answer, screen
from core.language import SCREENING_ROLES, Reader, Role, Unavailable
from core.processes.commands import ProductCommand
from core.text.json_lines import numbered_lines

CLASSIFIERS: dict[str, Callable[[str], str | bool]] = {
    "asked-back": lambda text: inspect_answer(text).asked_back,
    "advice": lambda text: inspect_answer(text).gave_advice,
    "reason": classify_reason,
}
MAX_CHARACTERS = 100_000
# Enough to keep every thread of the reading process busy.
CHECKS_AT_ONCE = 4


class Command(ProductCommand):
    help = "Label texts as the classroom does, to check a classifier against coded samples."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("classifier", choices=[*CLASSIFIERS, "screening", "support"])
        parser.add_argument(
            "file", type=Path, help="A JSON object with `text` on each line, and for support its `source`."
        )

    def handle(self, *args: Any, classifier: str, file: Path, **options: Any) -> None:
        keys = ["text", "source"] if classifier == "support" else ["text"]
        # Every line is checked first, so that half a result is never taken for the whole.
        samples = [parse_sample(line, f"Line {at} of {file.name}", keys) for at, line in numbered_lines(file)]
        if not samples:
            raise CommandError(f"{file.name} is empty.")
        if classifier == "support":
            labels: Iterable[str | bool] = self.support_labels(samples)
        elif classifier == "screening":
            labels = self.screening_labels(samples)
        else:
            labels = (CLASSIFIERS[classifier](sample["text"]) for sample in samples)
        for sample, label in zip(samples, labels, strict=True):
            self.print_json(sample | {"label": label})

    def screening_labels(self, samples: list[dict[str, Any]]) -> list[str]:
        self.fetch_reading_models(*SCREENING_ROLES)
        reader = Reader(settings.READING_MODELS, background=True)
        with ThreadPoolExecutor(CHECKS_AT_ONCE) as pool:
            found = list(pool.map(lambda each: screen(each["text"], reader), samples))
        if not reader.has(Role.SCREENING):
            self.warn("The reading models are switched off, so these are the rules' labels alone.")
        elif not all(each.is_complete for each in found):
            raise CommandError("The screening models cannot be used: see the doctor.")
        return [each.label for each in found]

    def support_labels(self, samples: list[dict[str, Any]]) -> list[str]:
        self.fetch_reading_models(Role.SUPPORT)
        reader = Reader(settings.READING_MODELS, background=True)
        try:
            with ThreadPoolExecutor(CHECKS_AT_ONCE) as pool:
                held = list(
                    pool.map(lambda each: is_supported(reader, each["source"], each["text"]), samples)
                )
        except Unavailable as error:
            raise CommandError(
                f"The support model cannot be used ({error.cause}): see the doctor."
            ) from error
        return ["supported" if each else "unsupported" for each in held]


def parse_sample(line: str, place: str, keys: list[str]) -> dict[str, Any]:
    try:
        sample = json.loads(line, strict=False)
        json.dumps(sample, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise CommandError(f"{place} holds half of a character, such as an emoji that was cut.") from None
    except (ValueError, RecursionError):
        sample = None
    if not isinstance(sample, dict):
        raise CommandError(f'{place} is not a JSON object: write each on one line, like {{"text": "…"}}.')
    for key in keys:
        if not isinstance(sample.get(key), str):
            raise CommandError(f'{place} needs a "{key}" that is a string.')
        if len(sample[key]) > MAX_CHARACTERS:
            raise CommandError(f"{place} has a {key} of more than {MAX_CHARACTERS:,} characters.")
    return sample
