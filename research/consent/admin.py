from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom


@admin.action(description=_("Record consent in the selected classroom"), permissions=["view"])
def record_consent(_admin: Any, request: HttpRequest, classrooms: QuerySet[Classroom]) -> HttpResponse | None:
    if len(classrooms) == 1 and classrooms[0].study_id:
        return redirect("class-consent:grid", classrooms[0].pk)
    messages.error(request, gettext("Select one classroom that is in a study."))
    return None
