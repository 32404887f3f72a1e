"""A text as a coder may read it. It is masked on each read, so that no second copy needs erasing."""

from django.conf import settings
from django.utils.translation import gettext as _

from classroom.labelling.masking import mask
from classroom.models import Flag, Screened
from classroom.safety.screening import LONG_WAIT_SECONDS
from core.language import Reader, Unavailable


def masked_text(row: Screened) -> str | None:
    """The text with personal details masked, or None if the model that finds names is unavailable."""
    classroom = row.written_in
    known = {classroom.name: "class"} | ({classroom.school.name: "school"} if classroom.school else {})
    labels = {kind: str(label) for kind, label in Flag.choices if kind not in row.mistaken_flags}
    labels |= {"class": _("a class"), "school": _("a school")}
    has_name = Flag.NAME in row.flags or (None if row.is_unscreened else False)
    reader = Reader(settings.READING_MODELS, background=True, patience=LONG_WAIT_SECONDS)
    try:
        return mask(row.written, labels, known=known, reader=reader, has_name=has_name)
    except Unavailable:
        return None
