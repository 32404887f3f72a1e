from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.utils.text import capfirst, format_lazy
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminFileFieldWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldBooleanWidget,
)

from classroom.models import User
from core.uploads.fields import TableField
from core.web.forms import refusal_as_invalid
from knowledge.curricula.access import concepts_of, curricula_of
from knowledge.curricula.forms import ConceptField, offer_concepts
from knowledge.items.actions.items import check_item
from knowledge.items.choices_widget import Choices, ChoicesWidget
from knowledge.items.pictures import MAX_MEGABYTES, read_picture
from knowledge.models import (
    STARTER_CURRICULUM,
    Curriculum,
    Item,
    ItemKind,
)

KINDS_USING = {
    **dict.fromkeys(["choices", "choices_en"], (ItemKind.CHOICE,)),
    **dict.fromkeys(["unit", "unit_en", "form"], (ItemKind.NUMBER, ItemKind.FRACTION)),
    "answer": (ItemKind.NUMBER, ItemKind.FRACTION, ItemKind.TEXT),
    "answer_en": (ItemKind.TEXT,),
}


class ItemForm(forms.ModelForm[Item]):
    user: User
    concept = ConceptField(None, label=_("concept"))
    choices = forms.Field(
        label=capfirst(_("choices")), required=False, widget=ChoicesWidget, help_text=_("Tick the right one.")
    )
    new_picture = forms.FileField(
        label=capfirst(_("picture")),
        required=False,
        widget=UnfoldAdminFileFieldWidget({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
        help_text=format_lazy(_("JPEG, PNG, WebP or GIF, up to {limit} MB."), limit=MAX_MEGABYTES),
    )
    remove_picture = forms.BooleanField(
        label=_("Remove the picture"), required=False, widget=UnfoldBooleanWidget
    )

    class Meta:
        widgets = {
            field: UnfoldAdminTextareaWidget({"rows": 3})
            for field in (
                "question",
                "hints",
                "solution",
                "question_en",
                "choices_en",
                "hints_en",
                "solution_en",
            )
        }
        help_texts = {
            "question": _("Write maths as 3/4, 2 1/3, 10^3 or √49, or as LaTeX between two $ signs."),
            "answer": _("For short text, put | between the answers that you accept."),
            "picture_text": _("It is read aloud to pupils who cannot see the picture."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        concepts = concepts_of(self.user)
        if self.instance.pk:
            concepts = concepts.filter(curriculum=self.instance.concept.curriculum_id)
        if "concept" in self.fields:
            offer_concepts(self.fields["concept"], concepts)
        if "answer" in self.fields:
            self.fields["answer"].required = False
        self.initial["choices"] = None
        if self.instance.choices:
            self.initial["choices"] = Choices(self.instance.choices.splitlines(), self.instance.answer)
            self.initial["answer"] = ""

    def clean_new_picture(self) -> ContentFile | None:
        upload = self.cleaned_data["new_picture"]
        with refusal_as_invalid():
            return upload and read_picture(upload)

    def clean(self) -> None:
        super().clean()
        choices = self.cleaned_data.pop("choices")
        if self.errors:
            return
        # The page hides the fields of other kinds, so ignore anything left in them.
        kind = self.cleaned_data["kind"]
        for field, kinds in KINDS_USING.items():
            if kind not in kinds:
                self.cleaned_data[field] = ""
        picture = self._picture()
        with refusal_as_invalid():
            if kind == ItemKind.CHOICE:
                self.cleaned_data |= choices.as_item_fields()
            check_item(Item(pk=self.instance.pk, picture=picture, **self.cleaned_data), by=self.user)
        self.instance.picture = picture

    def _picture(self) -> Any:
        new, remove = self.cleaned_data.pop("new_picture"), self.cleaned_data.pop("remove_picture")
        if remove and not new:
            self.cleaned_data["picture_text"] = self.instance.picture_text = ""
            return ""
        picture = new or self.instance.picture.name
        # A browser forgets the chosen file when a form comes back with an error.
        if self.cleaned_data["picture_text"] and not picture:
            raise forms.ValidationError({"new_picture": _("Choose the picture, or delete its description.")})
        return picture


class ItemUploadForm(forms.Form):
    file = TableField(label=_("File of items"))
    curriculum = forms.ModelChoiceField[Curriculum](
        None, label=_("Curriculum"), empty_label=None, widget=UnfoldAdminSelectWidget
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        curricula = curricula_of(user)
        self.fields["curriculum"].queryset = curricula  # type: ignore[attr-defined]
        followed = curricula.filter(classroom_links__classroom__teachers=user).first()
        self.initial["curriculum"] = followed or curricula.filter(name=STARTER_CURRICULUM).first()
