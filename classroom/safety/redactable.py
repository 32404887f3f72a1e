import hmac
import secrets
from collections.abc import Collection
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from classroom.labelling import Screening

if TYPE_CHECKING:
    from classroom.people.models.classrooms import Classroom, Learner, Team


def new_salt() -> str:
    return secrets.token_hex(16)


class Redactable(models.Model):
    """A row of free text. Events hold only its salted digest, which says nothing once the salt is gone."""

    text_field: ClassVar[str] = "text"
    # The look-up from this row to its classroom.
    classroom_path: ClassVar[str]

    salt = models.CharField(max_length=32, default=new_salt, blank=True, editable=False)
    redacted_at = models.DateTimeField(_("redacted"), null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def written(self) -> str:
        return getattr(self, self.text_field)

    @property
    def digest(self) -> str:
        return hmac.digest(self.salt.encode(), self.written.encode(), "sha256").hex()

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)

    @property
    def written_in(self) -> "Classroom":
        return attrgetter(self.classroom_path.replace("__", "."))(self)

    @property
    def draft_keys(self) -> list[str]:
        """Where a device may hold this text as a draft: its page's topic and its form's `data-draft`."""
        return []

    def erased_fields(self) -> dict[str, Any]:
        return {self.text_field: ""}


class Flag(models.TextChoices):
    DISTRESS = "distress", _("signs of distress")
    HARMFUL = "harmful", _("hurtful or unsafe words")
    NAME = "name", _("a name")
    PHONE = "phone", _("a phone number")
    RESIDENT_NUMBER = "resident_number", _("a resident number")
    EMAIL = "email", _("an e-mail address")
    ADDRESS = "address", _("a home address")


def flagged(path: str = "") -> Q:
    """`Screened.is_flagged` for a query. `path` leads to the row, and ends in two underscores."""
    lookups = {"shows_distress": True, "is_harmful": True, "personal_data__0__isnull": False}
    return Q(*((path + lookup, value) for lookup, value in lookups.items()), _connector=Q.OR)


class Screened(Redactable):
    """Text with what screening found in it, less what the teacher has called a mistake."""

    personal_data = models.JSONField(_("personal data found"), default=list, blank=True)
    shows_distress = models.BooleanField(_("signs of distress"), default=False)
    is_harmful = models.BooleanField(_("hurtful or unsafe words"), default=False)
    # Only the rules have read it so far.
    is_unscreened = models.BooleanField(_("not yet screened by the model"), default=False)
    mistaken_flags = models.JSONField(_("flags marked as mistaken"), default=list, blank=True)

    created_at: Any  # Defined by each subclass.

    class Meta:
        abstract = True

    @property
    def author(self) -> "Team | Learner | None":
        """None for a teacher's words, or a model's."""
        return None

    @property
    def flags(self) -> list[str]:
        return _flags(self.shows_distress, self.is_harmful, self.personal_data)

    @flags.setter
    def flags(self, flags: Collection[str]) -> None:
        self.shows_distress, self.is_harmful = Flag.DISTRESS in flags, Flag.HARMFUL in flags
        personal = [kind for kind in Flag.values if kind not in {Flag.DISTRESS, Flag.HARMFUL}]
        self.personal_data = [kind for kind in personal if kind in flags]

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags)

    @property
    def is_alarming(self) -> bool:
        """Flagged for what it says, which no masking of its details can mend."""
        return self.shows_distress or self.is_harmful

    @property
    def is_clear(self) -> bool:
        """Whether it may go to a provider or to other pupils with no teacher having read it."""
        return not (self.is_flagged or self.is_unscreened)

    @property
    def shown_to_pupils(self) -> str:
        """A call for help does not stay on a tablet that a team shares."""
        return "" if self.shows_distress else self.written

    @property
    def is_left_out_of_print(self) -> bool:
        return self.is_flagged and not self.redacted_at

    def take(self, screening: Screening) -> None:
        """Copy the result onto this row. After saving, call `flags.act_on_screening`."""
        found = _flags(screening.distress, screening.harmful, screening.personal)
        self.flags = [flag for flag in found if flag not in self.mistaken_flags]
        self.is_unscreened = not screening.is_complete

    def wordings(self) -> QuerySet[Any]:
        """This row, with those that it replaced or that replaced it."""
        return type(self)._default_manager.filter(pk=self.pk)


SCREENING_FIELDS = ["personal_data", "shows_distress", "is_harmful", "is_unscreened", "mistaken_flags"]


def _flags(distress: bool, harmful: bool, personal: Collection[str]) -> list[str]:
    return [*[Flag.DISTRESS.value] * distress, *[Flag.HARMFUL.value] * harmful, *personal]
