import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from classroom.models import Classroom
from classroom.people.actions.classrooms import create_classroom
from knowledge.curricula.actions.curricula import assign_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.admin import ClassroomCurriculumInline
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum, Prerequisite
from tracing.attempts.actions.imports import import_attempts
from tracing.models import ModelVersion

CONCEPTS, EDGES = b"id,name\na,Counting\nb,Adding\n", b"prerequisite,concept\na,b\n"


def upload(client, curriculum, concepts=CONCEPTS, edges=EDGES, **fields):
    files = {"concepts": SimpleUploadedFile("c.csv", concepts), "edges": SimpleUploadedFile("e.csv", edges)}
    url = reverse("admin:knowledge_curriculum_upload")
    return client.post(url, {"curriculum": curriculum, **files, **fields}, headers={"accept-language": "en"})


@pytest.fixture
def maths(classroom, teacher):
    curriculum = import_graph(CONCEPTS, EDGES, curriculum_name="maths", by=teacher).curriculum
    assign_curriculum(classroom, curriculum)
    return curriculum


def test_a_teacher_uploads_a_graph_for_her_classroom(client_for, teacher, classroom):
    assert upload(client_for(teacher), "maths", classrooms=[classroom.pk]).status_code == 302
    assert curriculum_of(classroom).concepts.count() == 2


def test_a_refused_upload_lists_its_rows_as_text(client_for, teacher):
    response = upload(client_for(teacher), "maths", edges=EDGES + b"a,<b>\na,z\n")
    assert response.status_code == 400
    assert "e.csv: Line 3: No concept has the id or name “&lt;b&gt;”" in response.text
    assert "Line 4" in response.text
    assert not Concept.objects.filter(curriculum__name="maths").exists()


@pytest.mark.parametrize("name", ["maths", "maths\u200b"])
def test_an_outsider_cannot_upload_over_a_curriculum_in_use(client_for, outsider, maths, name):
    assert upload(client_for(outsider), name, concepts=CONCEPTS + b"c,More\n").status_code == 403
    assert maths.concepts.count() == 2


def test_an_unused_curriculum_is_still_its_makers_alone(client_for, teacher, outsider):
    assert upload(client_for(teacher), "maths").status_code == 302
    assert upload(client_for(outsider), "maths").status_code == 403
    assign_curriculum(create_classroom("6-1", teachers=[outsider]), Curriculum.objects.get(owner=teacher))
    assert upload(client_for(outsider), "maths").status_code == 403
    assert upload(client_for(teacher), "maths").status_code == 302


def test_only_administrators_change_shared_curricula(client_for, teacher, administrator):
    assert upload(client_for(teacher), "default").status_code == 403
    assert upload(client_for(administrator), "school").status_code == 302
    assert upload(client_for(teacher), "school").status_code == 403
    assert Curriculum.objects.get(name="school").owner is None


def test_an_administrator_renames_a_curriculum_and_hands_it_over(client_for, administrator, outsider, maths):
    url = reverse("admin:knowledge_curriculum_change", args=[maths.pk])
    client_for(administrator).post(url, {"name": "Year 5", "owner": outsider.pk})
    maths.refresh_from_db()
    assert (maths.name, maths.owner) == ("Year 5", outsider)


@pytest.mark.parametrize("model", ["curriculum", "concept", "prerequisite"])
def test_another_teachers_curriculum_is_not_listed(client_for, outsider, maths, model):
    listing = client_for(outsider).get(reverse(f"admin:knowledge_{model}_changelist"))
    assert "maths" not in listing.text


def test_a_classrooms_page_changes_it_only_to_a_curriculum_that_its_teacher_can_see(
    rf, teacher, outsider, classroom
):
    import_attempts(b"student,skill,correct\nS1,Adding,1", classroom_name="5-1")
    request = rf.post("/")
    request.user = teacher
    formset = ClassroomCurriculumInline(Classroom, admin.site).get_formset(request, classroom)

    def choose(maker):
        curriculum = import_graph(CONCEPTS, EDGES, curriculum_name=maker.username, by=maker).curriculum
        data = {"x-TOTAL_FORMS": 1, "x-INITIAL_FORMS": 0, "x-0-curriculum": curriculum.pk}
        return formset(data=data, instance=classroom, prefix="x")

    assert "curriculum" in choose(outsider).errors[0]
    own = choose(teacher)
    assert own.is_valid()
    own.save()
    assert classroom.attempts.get().concept == curriculum_of(classroom).concepts.get(code="b")


def test_unmatched_skills_are_shown_only_to_the_teachers_of_their_answers(
    client_for, teacher, outsider, maths
):
    assign_curriculum(create_classroom("6-1", teachers=[outsider]), maths)
    import_attempts(b"student,skill,correct\nS1,Private note,1", classroom_name="6-1")
    pages = [
        reverse("admin:knowledge_concept_changelist"),
        reverse("admin:tracing_modelversion_change", args=[ModelVersion.objects.get(kind="classic").pk]),
    ]
    for page in pages:
        assert "Private note" in client_for(outsider).get(page).text
        assert "Private note" not in client_for(teacher).get(page).text
    assert import_graph(CONCEPTS, EDGES, curriculum_name="maths", by=teacher).unmatched == []


def test_an_outsider_cannot_give_a_curriculum_to_another_classroom(client_for, outsider, classroom):
    upload(client_for(outsider), "mine", classrooms=[classroom.pk])
    assert curriculum_of(classroom).name == "default"


def test_only_its_own_teachers_edit_concepts_and_delete_edges(client_for, teacher, outsider, maths):
    assign_curriculum(create_classroom("6-1", teachers=[outsider]), maths)
    edit = reverse("admin:knowledge_concept_change", args=[maths.concepts.get(code="a").pk])
    edges = reverse("admin:knowledge_prerequisite_changelist")
    stored = Prerequisite.objects.filter(concept__curriculum=maths)
    delete = {"action": "delete_selected", "_selected_action": stored.get().pk, "post": "yes"}
    for user, status in [(outsider, 403), (teacher, 302)]:
        assert client_for(user).post(edit, {"name": "Renamed"}).status_code == status
        assert client_for(user).post(edges, delete).status_code == status
    assert not stored.exists()


@pytest.mark.parametrize("model", ["curriculum", "concept", "prerequisite"])
def test_every_teacher_can_search_and_read_shared_graphs(client_for, outsider, model):
    import_graph(CONCEPTS, EDGES, curriculum_name="maths")
    client = client_for(outsider)
    listing = client.get(reverse(f"admin:knowledge_{model}_changelist"), {"q": "a"})
    first = listing.context["cl"].result_list[0]
    assert client.get(reverse(f"admin:knowledge_{model}_change", args=[first.pk])).status_code == 200


def test_a_classrooms_page_offers_the_curricula(client_for, teacher, classroom, maths):
    page = client_for(teacher).get(reverse("admin:classroom_classroom_change", args=[classroom.pk]))
    assert f'<option value="{maths.pk}" selected>maths</option>' in " ".join(page.text.split())
