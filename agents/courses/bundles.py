"""A course together with its documents, wherever they are kept: a library, a file, or the product itself."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import count
from pathlib import PurePath
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classroom.lessons.actions.courses import COURSE_DIR, shipped_outline
from classroom.lessons.outlines import Entry, Outline
from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Course, Lesson, User
from core.errors import Conflict
from knowledge.library.models import Document, Status
from knowledge.library.versions import fold_name, searched_for

# Windows would not unpack a file whose name holds one of these.
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


class Enclosure(NamedTuple):
    """One document. A stored one is read only when its bytes are wanted."""

    sha256: str
    read: Callable[[], bytes]
    status: Status = Status.READY

    @classmethod
    def of_bytes(cls, data: bytes) -> "Enclosure":
        return cls(hashlib.sha256(data).hexdigest(), lambda: data)


class Bundle(NamedTuple):
    outline: Outline
    # By the names that the outline's lessons use.
    documents: dict[str, Enclosure]

    @property
    def teaching(self) -> list[tuple[dict[str, Any], set[str]]]:
        """Equal for two bundles with the same lessons and documents, whatever the files are called."""
        return [
            (entry.fields, {self.documents[name].sha256 for name in entry.documents})
            for entry in self.outline.entries
        ]


def bundle_of(course: Course, user: User) -> Bundle:
    """The current version of each lesson, and of each document that it uses."""
    lessons = list(current_lessons(user).filter(course=course).prefetch_related("documents"))
    if course.slug and any(lesson.uses_documents for lesson in lessons):
        shipped = shipped_bundle(course.slug)
        names = {entry.lesson.number: entry.documents for entry in shipped.outline.entries}
        documents = shipped.documents
        entries = [Entry(lesson, names.get(lesson.number, [])) for lesson in lessons]
    else:
        documents = {}
        entries = [Entry(lesson, _enclose(lesson, documents)) for lesson in lessons]
    return Bundle(Outline(course.title_ko, course.title_en, entries), documents)


def shipped_bundle(slug: str) -> Bundle:
    outline = shipped_outline(slug)
    paths = {name: COURSE_DIR / "documents" / name for entry in outline.entries for name in entry.documents}
    return Bundle(outline, {name: Enclosure.of_bytes(path.read_bytes()) for name, path in paths.items()})


def is_shipped(document: Document) -> bool:
    """Whether it is one of the shipped courses' texts, in whoever's library."""
    return document.sha256 in _shipped_digests()


@cache
def _shipped_digests() -> set[str]:
    return {Enclosure.of_bytes(path.read_bytes()).sha256 for path in (COURSE_DIR / "documents").iterdir()}


def safe_name(name: str) -> str:
    return _UNSAFE_IN_NAMES.sub("_", name)


def _enclose(lesson: Lesson, documents: dict[str, Enclosure]) -> list[str]:
    """Add the lesson's documents to `documents`, each content once, and return their names there."""
    names = []
    for document in current_versions(lesson.documents.all()):
        known = (name for name, each in documents.items() if each.sha256 == document.sha256)
        name = next(known, None) or _free_name(document.name, documents)
        documents.setdefault(
            name, Enclosure(document.sha256, partial(bytes_of, document), Status(document.status))
        )
        names.append(name)
    return list(dict.fromkeys(names))


def current_versions(documents: Iterable[Document]) -> list[Document]:
    """Unlike `searched_for` it keeps a file that is unread or a duplicate, since that is still handed on."""
    return [
        current
        for each in documents
        for current in (searched_for([each]) if each.status == Status.REPLACED else [each])
    ]


def _free_name(name: str, documents: dict[str, Enclosure]) -> str:
    path, taken = PurePath(safe_name(name)), set(map(fold_name, documents))
    names = (path.name if number == 1 else f"{path.stem[:230]}-{number}{path.suffix}" for number in count(1))
    return next(each for each in names if fold_name(each) not in taken)


def bytes_of(document: Document) -> bytes:
    if not document.has_file:
        message = _("The server no longer has the file “%(name)s”. Replace it in its library.")
        raise Conflict(message % {"name": document.name})
    with document.file.open("rb") as file:
        return file.read()
