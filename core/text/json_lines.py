"""Files with a JSON object on each line, as commands take them."""

from collections.abc import Iterator
from pathlib import Path

from core.errors import Refusal
from core.tables import limits, read_file
from core.text.decoding import decode


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank."""
    data = read_file(file)
    limits.check_size(len(data))
    text = decode(data)
    if text is None or text.startswith("PK\x03"):  # A workbook is a ZIP file.
        raise Refusal(f"{file.name} is not a text file: save it as JSON lines in UTF-8.")
    # Split as bytes, since a string would also be split at a line separator inside a value.
    for number, line in enumerate(text.encode().splitlines(), start=1):
        # Where files were joined, a byte-order mark starts a later line too.
        if stripped := line.decode().replace("\ufeff", "").strip():
            yield number, stripped
