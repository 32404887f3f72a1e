"""The containers that word processors save."""

from io import BytesIO
from zipfile import ZipFile

from knowledge.library.reading.base import MAX_UNPACKED_BYTES, Problem, Unusable

COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ENCRYPTED = 1


def open_zip(data: bytes) -> ZipFile:
    """Open a ZIP unless it is too large or encrypted. No entry can unpack beyond its declared size."""
    package = ZipFile(BytesIO(data))
    if sum(entry.file_size for entry in package.infolist()) > MAX_UNPACKED_BYTES:
        raise Unusable(Problem.TOO_LARGE)
    if any(entry.flag_bits & ENCRYPTED for entry in package.infolist()):
        raise Unusable(Problem.PROTECTED)
    return package
