"""The admin page on which a table is uploaded, shared by every importer."""

from core.uploads.fields import FileForm, TableField, Upload
from core.uploads.page import Undoable, upload_page
from core.uploads.previews import Preview, Sample, dry_run, ignored_headings

__all__ = [
    "FileForm",
    "Preview",
    "Sample",
    "TableField",
    "Undoable",
    "Upload",
    "dry_run",
    "ignored_headings",
    "upload_page",
]
