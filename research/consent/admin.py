from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

import classroom.admin  # noqa: F401 (registers the list that the action joins)
from classroom.models import Classroom
from classroom.people.admin.base import add_action


@admin.action(description=_("Record consent in the selected classroom"), permissions=["view"])
def record_consent(_admin: Any, request: HttpRequest, classrooms: QuerySet[Classroom]) -> HttpResponse | None:
    if len(classrooms) == 1 and classrooms[0].study_id:
        return redirect("class-consent:grid", classrooms[0].pk)
    messages.error(request, gettext("Select one classroom that is in a study."))
    return None


add_action(Classroom, record_consent)
