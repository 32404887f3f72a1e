from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy as _

from classroom.models import Study, User
from research.coding.access import coders_of, studies_coded_by
from research.coding.actions.codebooks import MAX_CATEGORIES, Category
from research.coding.models import Dimension, TextKind


class CoderSignInForm(AuthenticationForm):
    def confirm_login_allowed(self, user: AbstractBaseUser) -> None:
        if not (isinstance(user, User) and studies_coded_by(user)):
            raise forms.ValidationError(_("This account is not a coder of any study."))


class NewCoderForm(forms.Form):
    username = forms.CharField(label=_("Sign-in name of a new coder"))


class NewCodebookForm(forms.Form):
    language = forms.ChoiceField(label=_("Language of the codebook"), choices=settings.LANGUAGES)


class DimensionForm(forms.Form):
    text_kind = forms.ChoiceField(label=_("Kind of text"), choices=TextKind)
    key = forms.CharField(label=_("Variable name"), help_text=_("For exports, such as “audience”."))
    name = forms.CharField(label=_("Name that coders see"))
    definition = forms.CharField(label=_("Definition"), widget=forms.Textarea({"rows": 2}))
    scale = forms.ChoiceField(
        label=_("Scale"), choices=Dimension.Scale, help_text=_("Ordinal dimensions add up to the test score.")
    )

    def __init__(self, data: Any, dimension: Dimension | None) -> None:
        initial = forms.model_to_dict(dimension) if dimension else None
        super().__init__(data, initial=initial)
        self.fields["text_kind"].disabled = self.fields["key"].disabled = dimension is not None


class CategoryForm(forms.Form):
    label = forms.CharField(label=_("Label"), required=False)
    definition = forms.CharField(label=_("Definition"), required=False, widget=forms.Textarea({"rows": 2}))
    example = forms.CharField(label=_("Example"), required=False, widget=forms.Textarea({"rows": 2}))
    is_narrative = forms.BooleanField(label=_("Counts as narrative"), required=False)


class BaseCategoryFormSet(forms.BaseFormSet[CategoryForm]):
    def clean(self) -> None:
        if sum(row["is_narrative"] for row in self.filled_rows()) > 1:
            raise forms.ValidationError(_("Only one category can count as narrative."))

    def filled_rows(self) -> list[dict[str, Any]]:
        rows = (form.cleaned_data for form in self.forms if form.is_valid())
        return [row for row in rows if row.get("label") or row.get("definition") or row.get("example")]

    def as_arguments(self) -> dict[str, Any]:
        rows = self.filled_rows()
        return {
            "categories": [Category(row["label"], row["definition"], row["example"]) for row in rows],
            "narrative_value": next((value for value, row in enumerate(rows) if row["is_narrative"]), None),
        }


def category_formset(data: Any, dimension: Dimension | None) -> BaseCategoryFormSet:
    initial = [
        {**category, "is_narrative": dimension and value == dimension.narrative_value}
        for value, category in enumerate(dimension.categories if dimension else [])
    ]
    factory: Any = forms.formset_factory(
        CategoryForm, BaseCategoryFormSet, extra=2 if initial else 5, max_num=MAX_CATEGORIES
    )
    return factory(data, initial=initial)


class SampleForm(forms.Form):
    text_kind = forms.ChoiceField(label=_("Kind of text"), choices=TextKind)
    random = forms.IntegerField(
        label=_("Size of the random part"),
        required=False,
        help_text=_("Left empty, every text is coded. Test scores need that."),
    )
    prioritised = forms.IntegerField(
        label=_("Size of the prioritised part"),
        initial=0,
        help_text=_("The remaining texts with the highest narrative scores. No rate uses them."),
    )
    seed = forms.IntegerField(
        label=_("Seed"), required=False, help_text=_("Left empty, one is chosen for you.")
    )
    first_coder = forms.ModelChoiceField(User.objects.none(), label=_("First coder"))
    second_coder = forms.ModelChoiceField(User.objects.none(), label=_("Second coder"))

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        _offer_coders(self, study)


class AdjudicatorForm(forms.Form):
    adjudicator = forms.ModelChoiceField(
        User.objects.none(),
        label=_("Adjudicator"),
        help_text=_("A third coder, or one of the two if they settle their differences together."),
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        _offer_coders(self, study)


def _offer_coders(form: forms.Form, study: Study) -> None:
    for field in form.fields.values():
        if isinstance(field, forms.ModelChoiceField):
            field.queryset = coders_of(study)
