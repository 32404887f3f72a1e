"""A study's pages are for its researchers. Teaching one of its classrooms does not open them."""

from functools import wraps
from typing import Any
from unicodedata import normalize

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classroom.models import Study, User
from classroom.people.access import View, user_of
from core.errors import Refusal


def studies_of(user: User) -> QuerySet[Study]:
    return Study.objects.all() if user.is_superuser else Study.objects.filter(researchers=user)


def lock_study(study: Study) -> Study:
    """The stored study, whose other writers wait until this transaction ends."""
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def researcher_required(view: View) -> View:
    """The route's `study_id` becomes the researcher's study, the view's second argument."""

    @wraps(view)
    def wrapper(request: HttpRequest, study_id: int, **kwargs: Any) -> HttpResponse:
        return view(request, get_object_or_404(studies_of(user_of(request)), pk=study_id), **kwargs)

    return admin.site.admin_view(wrapper)


def researcher_action(view: View) -> View:
    return require_POST(researcher_required(view))


def study_named(name: str) -> Study:
    """For commands, which see every study."""
    if study := Study.objects.filter(name=normalize("NFC", name).strip()).first():
        return study
    raise Refusal(_("There is no study named “%(name)s”.") % {"name": name})
