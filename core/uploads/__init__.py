"""The admin page on which a table is uploaded, shared by every importer."""

from core.uploads.fields import FileForm, TableField, Upload
from core.uploads.page import Undoable, upload_page
from core.uploads.previews import Preview, Sample, ignored_headings, rehearsal

__all__ = [
    "FileForm",
    "Preview",
    "Sample",
    "TableField",
    "Undoable",
    "Upload",
    "ignored_headings",
    "rehearsal",
    "upload_page",
]
