import io
import json
from pathlib import Path

from django.core.management import call_command

from knowledge.library.models import Library


def read_cases(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def imported(folder: Path) -> Library:
    name = f"library {Library.objects.count() + 1}"
    call_command("import_documents", str(folder), library=name, stdout=io.StringIO(), stderr=io.StringIO())
    return Library.objects.get(name=name)
