import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from classroom.gate.actions.reviews import apply_review, review_prompt
from classroom.models import Classroom, PromptVersion, User
from core.errors import Refusal
from core.jobs import run_due
from tutorproject import demo
from tutorproject.backoffice.navigation import SECTIONS

RESEARCH_RECORDS = [
    "classroom.Submission",
    "classroom.PromptVersion",
    "classroom.Review",
    "classroom.Answer",
    "classroom.Event",
    "agents.ModelCall",
    "tracing.Attempt",
    "tracing.Mastery",
]


def url_of(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


@pytest.fixture
def demo_school(db):
    demo.seed_once()
    prompt = PromptVersion.objects.filter(status="pending").earliest("pk")
    apply_review(review_prompt(prompt, "pass", by=User.objects.get(username="teacher")))
    run_due()


def test_every_list_is_in_the_sidebar_with_search_and_filters(rf, administrator):
    assert {apps.get_model(label) for _title, pages in SECTIONS for label in pages} == set(
        admin.site._registry
    )
    request = rf.get("/admin/")
    request.user = administrator
    for model_admin in admin.site._registry.values():
        assert model_admin.search_fields, model_admin
        assert model_admin.get_list_filter(request), model_admin


def test_every_list_search_and_first_row_opens(demo_school, client_for):
    client = client_for(User.objects.get(username="admin"))
    for model in admin.site._registry:
        assert client.get(url_of(model, "changelist")).status_code == 200, model
        assert client.get(url_of(model, "changelist"), {"q": "5-1 잔반"}).status_code == 200, model
        if row := model.objects.first():
            assert client.get(url_of(model, "change", row.pk)).status_code == 200, model


def test_research_records_are_read_only_even_for_an_administrator(demo_school, client_for):
    client = client_for(User.objects.get(username="admin"))
    for model in map(apps.get_model, RESEARCH_RECORDS):
        row = model.objects.first()
        assert client.get(url_of(model, "add")).status_code == 403, model
        assert client.post(url_of(model, "change", row.pk)).status_code == 403, model
        assert client.post(url_of(model, "delete", row.pk), {"post": "yes"}).status_code == 403, model
        assert "<textarea" not in client.get(url_of(model, "change", row.pk)).text, model


def test_no_admin_page_shows_a_teacher_another_teachers_classroom(demo_school, client_for):
    Classroom.objects.filter(name="5-1").update(name="Kingfishers")
    owner, other = (client_for(User.objects.get(username=name)) for name in ("teacher", "teacher2"))
    assert "Kingfishers" in owner.get("/admin/").text
    assert "Kingfishers" not in other.get("/admin/").text
    for model in admin.site._registry:
        assert "Kingfishers" not in other.get(url_of(model, "changelist")).text, model
    for model in map(apps.get_model, RESEARCH_RECORDS):
        theirs = owner.get(url_of(model, "changelist")).context["cl"].result_list[0]
        assert other.get(url_of(model, "change", theirs.pk)).status_code == 302, model


def test_the_home_page_says_what_needs_attention(demo_school, client_for):
    page = client_for(User.objects.get(username="teacher")).get("/admin/").text
    assert "5-1: 2 prompts are waiting for you." in page
    assert "No model is connected" in page


def test_the_demo_is_seeded_once(demo_school):
    demo.seed_once()
    assert Classroom.objects.count() == 2


def test_the_demo_refuses_a_real_schools_data_folder(classroom):
    with pytest.raises(Refusal, match="real school"):
        demo.seed_once()
