"""Who may code. Checked on every request, since a coder may be made a teacher after a sample is drawn."""

from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from classroom.models import Study, User
from classroom.people.access import View


def coders_of(study: Study) -> QuerySet[User]:
    """The study's coders, less staff, its teachers and its researchers, who could look up a text's arm."""
    outsiders = study.coders.filter(is_active=True, is_staff=False, is_superuser=False)
    return outsiders.exclude(studies=study).exclude(classrooms__study=study)


def studies_coded_by(user: User) -> list[Study]:
    return [study for study in user.coded_studies.all() if coders_of(study).contains(user)]


def coder_required(view: View) -> View:
    """The signed-in coder becomes the view's second argument."""

    @never_cache
    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not (isinstance(request.user, User) and studies_coded_by(request.user)):
            return redirect_to_login(request.path, "coder:sign-in")
        return view(request, request.user, **kwargs)

    return wrapper
