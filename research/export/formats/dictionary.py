"""The data dictionary, as tables of its own."""

from collections.abc import Sequence

from research.export.columns import Row
from research.export.tables.base import Table

Sheet = tuple[list[str], list[Row]]


def dictionary(data: Sequence[tuple[Table, list[Row]]]) -> dict[str, Sheet]:
    columns = [(table, column) for table, _rows in data for column in table.columns]
    return {
        "tables": (
            ["table", "rows", "one_row_is_en", "one_row_is_ko"],
            [(table.name, len(rows), table.english, table.korean) for table, rows in data],
        ),
        "columns": (
            ["table", "column", "type", "label_en", "label_ko", "note"],
            [
                (t.name, c.name, c.type.value, c.english, c.korean, _NEVER if c.name in t.never else None)
                for t, c in columns
            ],
        ),
        "values": (
            ["table", "column", "value", "spss_number", "label_en", "label_ko"],
            [
                (t.name, c.name, v.value, v.number, v.label.en, v.label.ko)
                for t, c in columns
                for v in c.values
            ],
        ),
    }


_NEVER = "Always empty: it does not apply to this table / 이 표에는 해당하지 않아 늘 비어 있음"
