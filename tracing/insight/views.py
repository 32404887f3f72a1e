from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from classroom.access import teacher_required
from classroom.models import Classroom


@teacher_required
def home(request: HttpRequest, classroom: Classroom, learner_id: int | None = None) -> HttpResponse:
    masteries = reverse("admin:tracing_mastery_changelist")
    return redirect(f"{masteries}?learner__classroom__id__exact={classroom.pk}")


needs = graph = progress = report = home
