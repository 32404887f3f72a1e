"""A classroom's consent is kept by its teachers and by its study's researchers."""

from functools import wraps
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from classroom.models import Classroom, User
from classroom.people.access import View, classrooms_of, user_of
from research.protocol.access import studies_of


def classrooms_kept_by(user: User) -> QuerySet[Classroom]:
    hers = Q(pk__in=classrooms_of(user)) | Q(study__in=studies_of(user))
    return Classroom.objects.filter(hers).exclude(study=None).select_related("study")


def keeper_required(view: View) -> View:
    """The route's `classroom_id` becomes the classroom and its study, the view's next two arguments."""

    @wraps(view)
    def wrapper(request: HttpRequest, classroom_id: int, **kwargs: Any) -> HttpResponse:
        classroom = get_object_or_404(classrooms_kept_by(user_of(request)), pk=classroom_id)
        return view(request, classroom, classroom.study, **kwargs)

    return admin.site.admin_view(wrapper)
