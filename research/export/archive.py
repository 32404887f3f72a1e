"""Reading a study at one moment, then writing it down as a ZIP."""

import hashlib
import json
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import translation
from django.utils.translation import gettext as _

from classroom.models import Study
from core.database.snapshot import snapshot
from core.errors import Refusal
from research.export.chains import MANIFEST, Head, head_of
from research.export.columns import Row
from research.export.formats import csv, spss, xlsx
from research.export.formats.dictionary import dictionary
from research.export.methods import methods, software_version
from research.export.scope import Scope
from research.export.tables import TABLES
from research.export.tables.base import Table
from research.verification.selectors import report as check_report

README = Path(__file__).with_name("README.txt")
# Roughly how the time divides, for the progress bar.
READING, WRITING = 0.2, 0.75

Report = Callable[[float], None]


class Contents(NamedTuple):
    study: str
    taken_at: datetime
    data: list[tuple[Table, list[Row]]]
    methods: str
    model_checks: list[dict[str, Any]]
    learners: list[int]
    chain_heads: list[Head]


class Built(NamedTuple):
    size: int
    sha256: str
    rows: dict[str, int]
    learners: list[int]
    chain_heads: list[Head]


def build_archive(study: Study, path: Path, report: Report = lambda progress: None) -> Built:
    """`path` appears whole or not at all. `report` is told how far the work is, from 0 to 1."""
    try:
        with TemporaryDirectory(prefix=".export-", dir=path.parent) as scratch:
            contents = _read(study)
            folder, unfinished = Path(scratch) / "files", Path(scratch) / "archive.zip"
            _write(contents, folder, report)
            _pack(folder, unfinished)
            rows = {table.name: len(rows) for table, rows in contents.data}
            size, sha256 = unfinished.stat().st_size, _sha256(unfinished)
            unfinished.replace(path)
    except OSError as error:
        message = _("%(file)s cannot be written: %(cause)s.")
        raise Refusal(message % {"file": path, "cause": error.strerror}) from error
    return Built(size, sha256, rows, contents.learners, contents.chain_heads)


def _read(study: Study) -> Contents:
    # In English whoever asks, so that two researchers' archives say the same.
    with snapshot(), translation.override("en"):
        scope = Scope(study)
        data = [(table, table.rows(scope)) for table in TABLES]
        heads = [head_of(classroom) for classroom in scope.classrooms.values()]
        checks = [check_report(check) for check in study.model_checks.order_by("pk")]
        appendix = methods(scope, data, checks, heads)
    return Contents(study.name, scope.taken_at, data, appendix, checks, sorted(scope.learners), heads)


def _write(contents: Contents, folder: Path, report: Report) -> None:
    for name in ("csv", "spss", "dictionary", "model_checks"):
        (folder / name).mkdir(parents=True)
    workbook = xlsx.Workbook(folder / "study.xlsx")
    for name, (header, rows) in dictionary(contents.data).items():
        csv.write_table(folder / "dictionary" / f"{name}.csv", header, rows)
        workbook.add(f"dictionary_{name}", header, rows)

    listed, written, total = {}, 0, sum(len(rows) for _table, rows in contents.data)
    for table, rows in contents.data:
        report(READING + WRITING * written / max(total, 1))
        csv.write_table(folder / "csv" / f"{table.name}.csv", table.header, rows)
        listed[table.name] = {
            "rows": len(rows),
            "cells_cut_in_xlsx": workbook.add(table.name, table.header, rows),
            "cells_cut_in_spss": spss.write_table(folder / "spss" / f"{table.name}.sav", table, rows),
        }
        written += len(rows)
    workbook.close()

    manifest = {
        "study": contents.study,
        "taken_at": csv.iso_time(contents.taken_at),
        "version": software_version(),
        "tables": listed,
        "chain_heads": [head._asdict() for head in contents.chain_heads],
    }
    _write_json(folder / MANIFEST, manifest)
    for check in contents.model_checks:
        _write_json(folder / "model_checks" / f"{check['id']}.json", check)
    # As bytes, so that no platform changes the line endings inside a quoted prompt.
    (folder / "methods.md").write_bytes(contents.methods.encode())
    shutil.copy(README, folder)


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2), encoding="utf-8")


def _pack(folder: Path, path: Path) -> None:
    files = {
        file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()
    }
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for name, file in files.items():
            bundle.write(file, name)
        bundle.writestr("SHA256SUMS", "".join(f"{_sha256(file)}  {name}\n" for name, file in files.items()))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
