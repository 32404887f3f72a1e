"""A .sav file for each table. Categories become labelled numbers, which SPSS's procedures expect."""

from collections.abc import Sequence
from datetime import UTC
from pathlib import Path
from typing import Any

from research.export.columns import Column, Row, Type
from research.export.tables.base import Table

# SPSS counts in bytes, and a Hangul syllable takes three.
STRING_BYTES = 32_767
VARIABLE_LABEL_BYTES = 255
VALUE_LABEL_BYTES = 120
CUT_MARK = "[…]"

_FORMATS = {
    Type.ID: "F12.0",
    Type.INTEGER: "F12.0",
    Type.NUMBER: "F14.6",
    Type.FLAG: "F1.0",
    Type.CATEGORY: "F2.0",
    Type.DATE: "SDATE10",
    Type.TIME: "DATETIME20",
}
_SCALES = {Type.INTEGER, Type.NUMBER, Type.DATE, Type.TIME}


def write_table(path: Path, table: Table, rows: Sequence[Row]) -> int:
    """Returns the number of cells that had to be cut."""
    import pandas
    import pyreadstat

    series, cut = {}, 0
    for position, column in enumerate(table.columns):
        cells = [row[position] for row in rows]
        if column.type in {Type.TEXT, Type.LIST}:
            cut += sum(len(text.encode()) > STRING_BYTES for text in cells if text)
        values, dtype = _stored(column, cells)
        series[column.name] = pandas.Series(values, dtype=dtype)

    columns = table.columns
    pyreadstat.write_sav(
        pandas.DataFrame(series),
        path,
        file_label=table.name,
        row_compress=True,
        column_labels=[_label(c.english, c.korean, VARIABLE_LABEL_BYTES) for c in columns],
        variable_value_labels={
            c.name: {v.number: _label(v.label.en, v.label.ko, VALUE_LABEL_BYTES) for v in c.values}
            for c in columns
            if c.values
        },
        variable_format={c.name: _FORMATS[c.type] for c in columns if c.type in _FORMATS},
        variable_measure={c.name: "scale" if c.type in _SCALES else "nominal" for c in columns},
        variable_display_width={c.name: 20 for c in columns},
    )
    return cut


def _stored(column: Column, cells: list[Any]) -> tuple[list[Any], str]:
    match column.type:
        case Type.TEXT | Type.LIST:
            # A NUL would end the string in the C library that writes the file.
            return [_fit((text or "").replace("\0", " "), STRING_BYTES) for text in cells], "string"
        case Type.TIME:
            return [time and time.astimezone(UTC).replace(tzinfo=None) for time in cells], "datetime64[us]"
        case Type.DATE:
            return cells, "datetime64[us]"
        case Type.CATEGORY:
            numbers = {value.value: value.number for value in column.values}
            return [cell and numbers[cell] for cell in cells], "float64"
    return cells, "float64"


def _label(english: str, korean: str, limit: int) -> str:
    both = english if english == korean else f"{english} / {korean}"
    return both if len(both.encode()) <= limit else _fit(english, limit)


def _fit(text: str, limit: int) -> str:
    if len(data := text.encode()) <= limit:
        return text
    return data[: limit - len(CUT_MARK.encode())].decode(errors="ignore") + CUT_MARK
