"""The pages that are measured, and who asks for them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.contrib import admin
from django.test import Client, RequestFactory
from django.urls import reverse

from benchmarks.school_year.seed import ADMINISTRATOR, TEACHER
from classroom.integrations.actions import issue_key
from classroom.integrations.scopes import SCOPES
from classroom.models import Classroom, User
from classroom.people.actions.cards import current_card

API_LISTS = [
    *("classrooms", "learners", "submissions", "prompts", "reviews", "answers", "events"),
    *("attempts", "mastery", "feedback"),
]


@dataclass(frozen=True)
class Page:
    visitor: str
    client: Client
    url: str

    def fetch(self) -> None:
        response = self.client.get(self.url)
        if response.status_code != 200:
            raise RuntimeError(f"{self} answered {response.status_code}")

    def __str__(self) -> str:
        return f"{self.visitor} {self.url}"


def pages() -> Iterator[Page]:
    classroom = Classroom.objects.earliest("pk")
    tablet = Client()
    tablet.post(reverse("sign-in"), {"code": current_card(classroom.teams.get(number=2)).code})
    yield Page("team", tablet, reverse("team:home"))

    for user in User.objects.filter(username__in=[TEACHER, ADMINISTRATOR]).order_by("is_superuser"):
        browser = Client()
        browser.force_login(user)
        urls = [reverse(name, args=[classroom.pk]) for name in ("desk:home", "mastery:home")]
        urls += [reverse("admin:index"), *_admin_lists(user)]
        yield from (Page(user.username, browser, url) for url in urls)

        program = Client(headers={"Authorization": f"Bearer {issue_key('benchmark', user, SCOPES)[1]}"})
        yield from (Page(user.username, program, f"/api/v1/{name}/") for name in API_LISTS)


def _admin_lists(user: User) -> Iterator[str]:
    request = RequestFactory().get("/")
    request.user = user
    for model, model_admin in admin.site._registry.items():
        if model_admin.has_view_permission(request):
            yield reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
