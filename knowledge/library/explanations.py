"""For each status, the cause and the cure, in the reader's language."""

from itertools import groupby

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from knowledge.library.models import Document, Status
from knowledge.library.reading.base import MAX_BYTES, MAX_CHARACTERS, MAX_PAGES, MAX_UNPACKED_BYTES, MEGABYTE

CAUSES = {
    Status.SCAN: _(
        "This is a scan: its pages are pictures with no text. Add the file that it was printed from, "
        "or run text recognition (OCR) on it first."
    ),
    Status.GARBLED: _(
        "The text layer is garbled: the pages may look right, but their letters cannot be copied. "
        "Add the file that it was made from, or run text recognition (OCR) on it first."
    ),
    Status.PROTECTED: _(
        "The file is protected by a password or locked for distribution. Add a copy saved without protection."
    ),
    Status.UNSUPPORTED: _("This format is unsupported. Save it as PDF, HWPX, HWP, DOCX, Markdown or text."),
    Status.DAMAGED: _(
        "The file is damaged, or is not what its name says. Open it, save it again and add the new copy."
    ),
    Status.EMPTY: _("The file is empty or holds only pictures. Add a version with text in it."),
    Status.HELD: _(
        "The library already had a document of the same name, with different text. "
        "Pupils are not answered from this file until you decide."
    ),
    Status.REPLACED: _("A newer version is searched instead. This one is kept so that old citations open."),
}


def explain(document: Document) -> str:
    """Empty when there is nothing to say."""
    if document.status == Status.DUPLICATE and document.twin:
        if document.twin.sha256 == document.sha256:
            sentence = gettext("This is a duplicate of “%(name)s”, which is searched instead.")
        else:
            sentence = gettext("Its text is a duplicate of that of “%(name)s”, which is searched instead.")
        return sentence % {"name": document.twin.name}
    if document.is_old_copy and document.twin:
        return gettext(
            "This is a copy of an earlier version of “%(name)s”. It is not searched unless you keep it."
        ) % {"name": document.twin.name}
    if document.status == Status.READY and document.pages_without_text:
        return gettext(
            "These pages are pictures or garbled, and cannot be searched: %(pages)s. "
            "If they matter, run text recognition (OCR) and replace the file."
        ) % {"pages": _ranges(document.pages_without_text)}
    return explain_status(document.status)


def explain_status(status: str) -> str:
    if status == Status.TOO_LARGE:
        return gettext(
            "The file is too large. The limits are %(size)d MB (%(unpacked)d MB unpacked), %(pages)d pages "
            "and %(millions)d million characters. Split it into parts."
        ) % {
            "size": MAX_BYTES // MEGABYTE,
            "unpacked": MAX_UNPACKED_BYTES // MEGABYTE,
            "pages": MAX_PAGES,
            "millions": MAX_CHARACTERS // 1_000_000,
        }
    return str(CAUSES.get(Status(status), ""))


def _ranges(pages: list[int]) -> str:
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
