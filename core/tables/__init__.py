"""The one reader for every table that is imported, and the one writer for every table that is exported."""

from core.tables.cells import clean, fold, parse_correct
from core.tables.errors import CellError, RowError, TableError
from core.tables.limits import MAX_BYTES, MAX_ROWS
from core.tables.reader import Column, Row, Table, read_file, read_table
from core.tables.timestamps import TimestampParser
from core.tables.writer import write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "CellError",
    "Column",
    "Row",
    "RowError",
    "Table",
    "TableError",
    "TimestampParser",
    "clean",
    "fold",
    "parse_correct",
    "read_file",
    "read_table",
    "write_csv",
]
