from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from classroom.models import Study
from classroom.people.access import user_of
from classroom.people.actions.accounts import SignIn
from core.web.forms import refusal_as_error
from research.coding import forms
from research.coding.access import coders_of
from research.coding.actions import codebooks, coders, samples
from research.coding.models import Dimension, TextKind
from research.coding.selectors.labels import samples_of
from research.coding.selectors.results import results_of
from research.coding.selectors.texts import codable_texts
from research.protocol.access import researcher_action, researcher_required
from research.protocol.pages import study_page


@require_safe
@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    return _home(request, study, forms.NewCoderForm())


@researcher_action
def add_coder(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.NewCoderForm(request.POST)
    if form.is_valid():
        with refusal_as_error(form):
            return _show_once(request, study, coders.create_coder(study, form.cleaned_data["username"]))
    return _home(request, study, form)


@researcher_action
def reset_password(request: HttpRequest, study: Study, coder_id: int) -> HttpResponse:
    coder = get_object_or_404(study.coders, pk=coder_id)
    return _show_once(request, study, coders.reset_coder_password(study, coder, by=user_of(request)))


@researcher_action
def remove_coder(request: HttpRequest, study: Study, coder_id: int) -> HttpResponse:
    coders.remove_coder(study, get_object_or_404(study.coders, pk=coder_id))
    return redirect("coding:home", study.pk)


@researcher_action
def create_codebook(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.NewCodebookForm(request.POST)
    if not form.is_valid():
        return redirect("coding:home", study.pk)
    return redirect(
        "coding:codebook", study.pk, codebooks.create_codebook(study, **form.cleaned_data).version
    )


@require_safe
@researcher_required
def codebook(request: HttpRequest, study: Study, version: int) -> HttpResponse:
    book = get_object_or_404(study.codebooks, version=version)
    kinds = [(kind, book.dimensions.filter(text_kind=kind)) for kind in TextKind]
    return study_page(
        request,
        study,
        "research/coding/codebook.html",
        codebook=book,
        kinds=kinds,
        is_newest=book == study.codebooks.last(),
    )


@researcher_required
def dimension(request: HttpRequest, study: Study, kind: str = "", key: str = "") -> HttpResponse:
    present = None
    if key:
        present = get_object_or_404(Dimension, codebook=study.codebooks.last(), text_kind=kind, key=key)
    form = forms.DimensionForm(request.POST or None, present)
    formset = forms.category_formset(request.POST or None, present)
    if form.is_valid() and formset.is_valid():
        with refusal_as_error(form):
            saved = codebooks.save_dimension(
                study, **form.cleaned_data, **formset.as_arguments(), is_new=not key
            )
            return redirect("coding:codebook", study.pk, saved.codebook.version)
    return study_page(
        request, study, "research/coding/dimension.html", form=form, formset=formset, dimension=present
    )


@researcher_action
def remove_dimension(request: HttpRequest, study: Study, kind: str, key: str) -> HttpResponse:
    codebooks.remove_dimension(study, kind, key)
    return redirect("coding:home", study.pk)


@researcher_required
def draw(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.SampleForm(request.POST or None, study)
    if form.is_valid():
        options = dict(form.cleaned_data)
        pair = [options.pop("first_coder"), options.pop("second_coder")]
        with refusal_as_error(form):
            drawn = samples.draw_sample(study, coders=pair, by=user_of(request), **options)
            return redirect("coding:sample", study.pk, drawn.pk)
    populations = [(kind, len(codable_texts(study, kind))) for kind in TextKind]
    return study_page(request, study, "research/coding/draw.html", form=form, populations=populations)


@researcher_required
def sample(request: HttpRequest, study: Study, sample_id: int) -> HttpResponse:
    drawn = get_object_or_404(samples_of(study), pk=sample_id)
    form = forms.AdjudicatorForm(request.POST or None, study)
    if form.is_valid():
        with refusal_as_error(form):
            samples.close_sample(drawn, **form.cleaned_data)
            return redirect("coding:sample", study.pk, drawn.pk)
    return study_page(
        request, study, "research/coding/sample.html", sample=drawn, results=results_of(drawn), form=form
    )


def _home(request: HttpRequest, study: Study, coder_form: forms.NewCoderForm) -> HttpResponse:
    return study_page(
        request,
        study,
        "research/coding/home.html",
        coders=study.coders.all(),
        able_coders=coders_of(study),
        coder_form=coder_form,
        codebook_form=forms.NewCodebookForm(),
        codebooks=study.codebooks.order_by("-version"),
        samples=[results_of(each) for each in samples_of(study).reverse()],
    )


def _show_once(request: HttpRequest, study: Study, sign_in: SignIn) -> HttpResponse:
    address = request.build_absolute_uri(reverse("coder:home"))
    return study_page(request, study, "research/coding/password.html", sign_in=sign_in, address=address)
