import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from knowledge.actions import assign_curriculum, import_graph
from knowledge.models import Concept, Prerequisite
from knowledge.selectors import curriculum_of

CONCEPTS, EDGES = b"id,name\na,Counting\nb,Adding\n", b"prerequisite,concept\na,b\n"


def upload(client, curriculum, concepts=CONCEPTS, edges=EDGES, **fields):
    files = {"concepts": SimpleUploadedFile("c.csv", concepts), "edges": SimpleUploadedFile("e.csv", edges)}
    url = reverse("admin:knowledge_curriculum_upload")
    return client.post(url, {"curriculum": curriculum, **files, **fields}, headers={"accept-language": "en"})


@pytest.fixture
def maths(classroom):
    curriculum = import_graph(CONCEPTS, EDGES, curriculum_name="maths").curriculum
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
    assert not Concept.objects.exists()


@pytest.mark.parametrize("name", ["maths", "maths\u200b"])
def test_an_outsider_cannot_upload_over_a_curriculum_in_use(client_for, outsider, maths, name):
    assert upload(client_for(outsider), name, concepts=CONCEPTS + b"c,More\n").status_code == 403
    assert maths.concepts.count() == 2


def test_default_is_protected_by_the_classrooms_that_follow_it(client_for, teacher, outsider, classroom):
    assert upload(client_for(outsider), "default").status_code == 403
    assert upload(client_for(teacher), "default").status_code == 302


def test_an_outsider_cannot_give_a_curriculum_to_another_classroom(client_for, outsider, classroom):
    upload(client_for(outsider), "mine", classrooms=[classroom.pk])
    assert curriculum_of(classroom).name == "default"


def test_only_its_own_teachers_edit_concepts_and_delete_edges(client_for, teacher, outsider, maths):
    edit = reverse("admin:knowledge_concept_change", args=[maths.concepts.get(code="a").pk])
    edges = reverse("admin:knowledge_prerequisite_changelist")
    delete = {"action": "delete_selected", "_selected_action": Prerequisite.objects.get().pk, "post": "yes"}
    for user, status in [(outsider, 403), (teacher, 302)]:
        assert client_for(user).post(edit, {"name": "Renamed"}).status_code == status
        assert client_for(user).post(edges, delete).status_code == status
    assert not Prerequisite.objects.exists()


@pytest.mark.parametrize("model", ["curriculum", "concept", "prerequisite"])
def test_every_teacher_can_search_and_read_graphs(client_for, outsider, maths, model):
    client = client_for(outsider)
    listing = client.get(reverse(f"admin:knowledge_{model}_changelist"), {"q": "a"})
    first = listing.context["cl"].result_list[0]
    assert client.get(reverse(f"admin:knowledge_{model}_change", args=[first.pk])).status_code == 200


def test_a_classrooms_page_offers_the_curricula(client_for, teacher, classroom, maths):
    page = client_for(teacher).get(reverse("admin:classroom_classroom_change", args=[classroom.pk]))
    assert f'<option value="{maths.pk}" selected>maths</option>' in " ".join(page.text.split())
