import uuid
from pathlib import PurePath

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.library.reading import Problem


class Library(models.Model):
    name = models.CharField(_("name"), max_length=200)
    owner = models.ForeignKey(
        "classroom.User", models.PROTECT, "libraries", verbose_name=_("owner"), null=True, blank=True
    )
    classrooms = models.ManyToManyField(
        "classroom.Classroom", "libraries", verbose_name=_("open to"), blank=True
    )
    # Their pupils are told that the library is closed. Other classrooms cannot tell that it exists.
    former_classrooms = models.ManyToManyField("classroom.Classroom", "former_libraries", editable=False)
    # Raised by every change to what can be found, so that each process knows when its index is stale.
    revision = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("library")
        verbose_name_plural = _("libraries")
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="library_name_for_owner"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(owner=None), name="library_name_without_owner"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    READY = "ready", _("Ready")
    SCAN = "scan", _("A scan with no text")
    GARBLED = "garbled", _("Garbled text")
    PROTECTED = "protected", _("Protected")
    DUPLICATE = "duplicate", _("Duplicate")
    UNSUPPORTED = "unsupported", _("Unsupported format")
    DAMAGED = "damaged", _("Damaged")
    EMPTY = "empty", _("Holds no text")
    TOO_LARGE = "too_large", _("Too large")
    REPLACED = "replaced", _("Replaced")
    HELD = "held", _("Waiting for your decision")


# A duplicate does not count as unusable, because its text is searched through the original.
UNUSABLE = [Status(problem) for problem in Problem]


class SameName(models.TextChoices):
    """What becomes of a document whose name another one has, with different text."""

    ASK = "ask", "Hold it until the teacher decides"
    REPLACE = "replace", "Replace the other"
    KEEP = "keep", "Keep both"
    MENTION = "mention", "Search both until the teacher decides"


class SummarySource(models.TextChoices):
    EXTRACT = "extract", _("Taken from the text")
    MODEL = "model", _("Written by the model")
    TEACHER = "teacher", _("Corrected by the teacher")


def stored_name(document: "Document", name: str) -> str:
    return f"library/{uuid.uuid4().hex}{PurePath(name).suffix.lower()}"


class Document(models.Model):
    library = models.ForeignKey(Library, models.CASCADE, "documents", verbose_name=_("library"))
    name = models.CharField(_("file name"), max_length=255)
    file = models.FileField(_("file"), upload_to=stored_name)
    # Where a command found the file, so that importing it again after an edit replaces this version.
    origin = models.TextField(blank=True, editable=False)
    sha256 = models.CharField(max_length=64, editable=False)
    text_sha256 = models.CharField(max_length=64, blank=True, editable=False)
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.WAITING)
    # Separate from `status`, because a document stays searchable while it is read again.
    queued = models.BooleanField(default=False, editable=False)
    twin = models.ForeignKey("self", models.SET_NULL, "duplicates", null=True, editable=False)
    replaces = models.ForeignKey("self", models.SET_NULL, "replacements", null=True, editable=False)
    same_name = models.CharField(max_length=10, choices=SameName, default=SameName.MENTION, editable=False)
    page_count = models.PositiveIntegerField(_("pages"), null=True, blank=True)
    pages_without_text = models.JSONField(default=list, editable=False)
    summary = models.TextField(_("summary"), blank=True)
    summary_source = models.CharField(
        _("source of the summary"), max_length=10, choices=SummarySource, default=SummarySource.EXTRACT
    )
    lessons = models.ManyToManyField("classroom.Lesson", "documents", editable=False)
    added_by = models.ForeignKey(
        "classroom.User", models.SET_NULL, "+", verbose_name=_("added by"), null=True, editable=False
    )
    created_at = models.DateTimeField(_("added"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_unusable(self) -> bool:
        return self.status in UNUSABLE

    @property
    def is_old_copy(self) -> bool:
        """It was a duplicate of a document that has since been replaced, so it may be out of date too."""
        return self.status == Status.HELD and self.twin_id is not None

    @property
    def has_file(self) -> bool:
        """Whether the file is in storage. One that was refused without being read never was."""
        return bool(self.file) and self.file.storage.exists(str(self.file))


class Chunk(models.Model):
    """About 1,000 characters of one page, or of one section where the format has no pages."""

    document = models.ForeignKey(Document, models.CASCADE, "chunks", verbose_name=_("document"))
    position = models.PositiveIntegerField(_("position"))
    page = models.PositiveIntegerField(_("page"), null=True, blank=True)
    heading = models.CharField(_("heading"), max_length=300, blank=True)
    # The number of the chunk's first paragraph. Each later line of `text` is the next paragraph.
    paragraph = models.PositiveIntegerField(_("paragraph"), null=True, blank=True)
    text = models.TextField(_("text"))
    # The number of lines at the start that repeat the headings of a table from an earlier chunk.
    repeated_lines = models.PositiveSmallIntegerField(default=0, editable=False)
    # Which lines are headings, from 0. A page may hold several sections, and `heading` is the first one's.
    heading_lines = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = _("chunk")
        verbose_name_plural = _("chunks")
        ordering = ["document_id", "position"]

    def __str__(self) -> str:
        return self.text[:40]
