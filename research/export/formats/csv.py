from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from core.tables import write_csv


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        write_csv(out, header, ([_cell(value) for value in row] for row in rows), bom=True)


def iso_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _cell(value: object) -> object:
    return iso_time(value) if isinstance(value, datetime) else value
