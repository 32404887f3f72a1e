"""The course file: a ZIP of `course.toml` and `documents/`. Nothing in it is ever unpacked to the disk."""

import re
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.http import FileResponse
from django.utils.translation import gettext as _

from agents.courses.bundles import Bundle, Enclosure, safe_name
from classroom.lessons.outlines import Outline, problem_in, read_outline, write_outline
from classroom.models import Phrase
from core.api.downloads import attachment
from core.errors import Conflict, Refusal
from core.tables.errors import excerpt
from core.text.decoding import decode
from knowledge.library.explanations import explain_status
from knowledge.library.folders import is_stray
from knowledge.library.reading import refusal_unread
from knowledge.library.reading.base import MEGABYTE, tidy
from knowledge.library.reading.packages import ENCRYPTED

MEDIA_TYPE = "application/zip"
MAX_BYTES = 100 * MEGABYTE  # Both packed and unpacked.
MAX_TEXT_BYTES = 2 * MEGABYTE
MAX_DOCUMENTS = 200

_TEXT = (".toml", ".toml.txt")  # Notepad adds ".txt" to an ending that it does not know.
_OUTSIDE = re.compile(r"^(/|[a-z]:)|(^|/)\.\.(/|$)")
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)


def download(bundle: Bundle) -> FileResponse:
    title = str(Phrase(bundle.outline.title_ko, bundle.outline.title_en))
    return attachment(BytesIO(write_file(bundle)), f"{safe_name(title)[:60]}.zip", MEDIA_TYPE)


def write_file(bundle: Bundle) -> bytes:
    """Refuses to write a file that would not load, since she would learn of that only from its recipient."""
    for lesson, names in bundle.outline.entries:
        if lesson.uses_documents and not names:
            message = _("The documents of lesson %(number)d have been deleted. It needs others first.")
            raise Conflict(message % {"number": lesson.number})
    text = write_outline(bundle.outline).encode()
    _read_text(text)
    _check_count(len(bundle.documents))
    out, size = BytesIO(), len(text)
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        archive.writestr("course.toml", text)
        for name, document in bundle.documents.items():
            data = document.read()
            _check_size(size := size + len(data))
            archive.writestr(f"documents/{name}", data)
    _check_size(out.tell())
    return out.getvalue()


def read_file(data: bytes) -> Bundle:
    """A course with no documents may also come as its text alone."""
    _check_size(len(data))
    if not data.startswith(b"PK"):
        return _with_documents(_read_text(data), None, {})
    try:
        with ZipFile(BytesIO(data)) as archive:
            return _read_archive(archive)
    except _DAMAGE as error:
        raise Refusal(_("The ZIP file is damaged or incomplete. Ask for it to be sent again.")) from error


def _read_archive(archive: ZipFile) -> Bundle:
    _check_size(sum(member.file_size for member in archive.infolist()))
    members = {path: member for member in archive.infolist() for path in _paths_of(member)}
    texts = {path: each for path, each in members.items() if path.name.endswith(_TEXT) and not is_stray(path)}
    if not texts:
        raise Refusal(_("This ZIP file holds no course.toml, so it is not a course file."))
    if len(set(texts.values())) > 1:
        raise Refusal(_("This ZIP file holds more than one .toml file. Keep only the course's own."))
    outline = _read_text(_unpack(archive, next(iter(texts.values()))))
    # Whoever zips it again may take the folder around it too, or lay the documents beside the text.
    folders = [folder for path in texts for folder in (path.parent, path.parent / "documents")]
    files = {path.name: each for folder in folders for path, each in members.items() if path.parent == folder}
    return _with_documents(outline, archive, files)


def _paths_of(member: ZipInfo) -> list[PurePosixPath]:
    """What its name can stand for: macOS writes UTF-8, and Korean Windows CP949, without saying so."""
    names = [member.filename]
    for encoding in ("utf-8", "cp949"):
        with suppress(UnicodeError):
            names.append(member.filename.encode("cp437").decode(encoding))
    if _OUTSIDE.search(member.filename.lower().replace("\\", "/")):
        message = _("The ZIP file holds “%(name)s”, a path that leads outside it.")
        raise Refusal(message % {"name": excerpt(names[-1])})
    return [PurePosixPath(_as_matched(name.replace("\\", "/"))) for name in names]


def _as_matched(name: str) -> str:
    return tidy(name).casefold()


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    # Other methods unpack without a limit, whatever size the member declares.
    if member.flag_bits & ENCRYPTED or member.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
        raise Refusal(_("The ZIP file has a password or an unusual compression. Zip it again without."))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _read_text(data: bytes) -> Outline:
    if len(data) > MAX_TEXT_BYTES:
        message = _("A course file is a ZIP, and the course's text in it has at most %(limit)d MB.")
        raise Refusal(message % {"limit": MAX_TEXT_BYTES // MEGABYTE})
    return read_outline(decode(data) or "")


def _with_documents(outline: Outline, archive: ZipFile | None, files: dict[str, ZipInfo]) -> Bundle:
    # The first lesson that uses each document, to name in a refusal.
    users = {name: entry.lesson.number for entry in reversed(outline.entries) for name in entry.documents}
    _check_count(len(users))
    unpacked: dict[ZipInfo, Enclosure] = {}
    documents = {}
    for name, number in sorted(users.items(), key=lambda pair: pair[1]):
        if not (archive and (member := files.get(_as_matched(name)))):
            missing = _("“%(name)s” is missing. Zip it with course.toml, in the folder “documents”.")
            raise problem_in(number, "documents", missing % {"name": name})
        if problem := refusal_unread(name, member.file_size):
            raise problem_in(number, "documents", f"{name}: {explain_status(problem)}")
        if member not in unpacked:
            unpacked[member] = Enclosure.of_bytes(_unpack(archive, member))
        documents[name] = unpacked[member]
    return Bundle(outline, documents)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        message = _("A course file holds at most %(limit)d MB, packed or unpacked. Split the course.")
        raise Refusal(message % {"limit": MAX_BYTES // MEGABYTE})


def _check_count(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise Refusal(_("A course file holds at most %(limit)d documents.") % {"limit": MAX_DOCUMENTS})
