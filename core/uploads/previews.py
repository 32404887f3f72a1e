"""What an importer says about a file before anything is saved."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from django.db import transaction

from core.tables import Table, clean

SHOWN_ROWS = 40  # A whole class.


class Sample:
    """The first rows of one table, as they were understood."""

    def __init__(
        self,
        headings: Sequence[object],
        rows: Iterable[Sequence[object]],
        total: int,
        *,
        caption: str = "",
        has_maths: bool = False,
    ) -> None:
        self.headings, self.caption, self.has_maths = headings, caption, has_maths
        self.rows = list(islice(rows, SHOWN_ROWS))
        self.unshown = total - len(self.rows)


@dataclass(frozen=True)
class Preview:
    summary: Sequence[str]
    samples: Sequence[Sample]
    ignored: Sequence[str] = ()
    warnings: Sequence[str] = ()


def ignored_headings(table: Table) -> list[str]:
    """The file's columns that the importer never looks at."""
    read = {positions[0] for positions in table.header.positions.values()}
    headings = (clean(cell) for position, cell in enumerate(table.header.cells) if position not in read)
    return [heading for heading in headings if heading]


@contextmanager
def dry_run() -> Iterator[None]:
    """Run the real import and take it back, so that a preview cannot disagree with saving."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
