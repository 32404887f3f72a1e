import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import translation

from core.errors import Forbidden, Refusal
from core.tables import TableError
from knowledge.curricula.actions.curricula import assign_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.generators import GENERATORS
from knowledge.items.actions.item_import import import_items
from knowledge.items.actions.items import generate_item, item_key_changed, save_item
from knowledge.items.grading import grade
from knowledge.items.samples import shipped_samples
from knowledge.items.selectors import items_for
from knowledge.models import STARTER_CURRICULUM, Curriculum, Item

FILE = """concept,question,answer,choices,form
M4-16,1/5 + 2/5는?,3/5,,
cm와 mm,4 cm는 몇 mm?,40 mm,,
M4-05,120°인 각은?,둔각,예각 | 직각 | 둔각,
M4-05,90°인 각의 이름은?,직각|right angle,,
M5-09,6/8을 약분하면?,3/4,,기약분수
""".encode()


@pytest.fixture
def starter(db):
    return Curriculum.objects.get(name=STARTER_CURRICULUM)


@pytest.fixture
def concept(starter):
    return starter.concepts.get(code="M3-01")


@pytest.fixture
def rekeyed():
    heard = []

    def listen(item, by, **_signal):
        heard.append((item.answer, by))

    item_key_changed.connect(listen)
    yield heard
    item_key_changed.disconnect(listen)


def test_an_upload_works_out_each_kind_and_is_idempotent(starter, teacher, rekeyed):
    assert import_items(FILE, curriculum=starter, by=teacher).added == 5
    assert list(teacher.items.order_by("pk").values_list("kind", "answer", "unit", "form")) == [
        ("fraction", "3/5", "", ""),
        ("number", "40", "mm", ""),
        ("choice", "3", "", ""),
        ("text", "직각|right angle", "", ""),
        ("fraction", "3/4", "", "simplest"),
    ]
    assert vars(import_items(FILE, curriculum=starter, by=teacher)) == {
        "added": 0,
        "updated": 0,
        "unchanged": 5,
    }
    assert rekeyed == []


def test_only_an_upload_that_changes_what_is_right_is_announced(starter, teacher, rekeyed):
    for row in ["q1,M3-01,반은?,1/2", "q1,M3-01,절반은?,0.5", "q1,M3-01,절반은?,0.4"]:
        import_items(f"id,concept,question,answer\n{row}".encode(), curriculum=starter, by=teacher)
    assert (teacher.items.get().question, rekeyed) == ("절반은?", [("0.4", teacher)])


def test_korean_headings_and_a_column_per_choice_are_read(starter):
    data = "개념,문제,보기1,보기2,보기3,정답\nM3-01,1+2는?,2,3,4,②".encode("cp949")
    import_items(data, curriculum=starter)
    assert (Item.objects.get().local_answer, Item.objects.get().owner) == ("3", None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nowhere,q,1,,", "No concept"),
        ("M3-01,q,,,", "needs a question and a right answer"),
        ('M3-01,q,"0,5",,', "not one number"),
        ("M3-01,q,01월 02일,,", "spreadsheet"),
        ("M3-01,q,0.333333333333333,,", "spreadsheet"),
        ("M3-01,q,3,2|3|4,", "choice 3 or choice 2"),
        ("M3-01,q,3.0,2|3|4,", "choice 3 or choice 2"),
        ("M3-01,q,3,2개|3개|6개,", "choice 3 or choice 2"),
        ("M3-01,q,①,③|①|②,", "choice 1 or choice 2"),
        ("M3-01,q,5,a|b,", "not a choice"),
        ("M3-01,q,1,a|a,", "different choices"),
        ("M3-01,q,6/8,,simplest", "not itself in the required form"),
        ("M4-16,1/5 + 2/5는?,4/5,,", "Line 2 gives the same item differently"),
    ],
)
def test_one_bad_row_refuses_the_whole_file(starter, row, cause):
    with translation.override("en"), pytest.raises(TableError, match=f"Line 7: .*{cause}"):
        import_items(FILE + row.encode(), curriculum=starter)
    assert not Item.objects.exists()


def test_a_key_is_read_against_the_stored_choices_when_the_file_has_none(starter):
    import_items(b"id,concept,question,answer,choices\nq1,M3-01,q,9,2|3|6|9", curriculum=starter)
    with translation.override("en"), pytest.raises(TableError, match="choice 3 or choice 2"):
        import_items(b"id,concept,question,answer\nq1,M3-01,q,3", curriculum=starter)


def test_a_key_means_the_choice_spelt_exactly_like_it(starter):
    import_items(b"concept,question,answer,choices\nM3-01,q,1 1/2,11/2|1 1/2", curriculum=starter)
    assert Item.objects.get().local_answer == "1 1/2"


def test_a_teacher_ticks_the_right_choice(concept, teacher, client_for):
    client, add = client_for(teacher), reverse("admin:knowledge_item_add")
    typed = {"concept": concept.pk, "kind": "choice", "question": "q", "choices": ["2", "", "3", "6", "9"]}
    for unticked in ({"answer": "3"}, {"choices-right": 2}):
        assert 'value="9"' in client.post(add, typed | unticked).text
    client.post(add, typed | {"choices-right": 3})
    item = teacher.items.get()
    assert (item.local_choices, item.local_answer) == (["2", "3", "6", "9"], "3")
    assert 'value="2" checked' in client.get(reverse("admin:knowledge_item_change", args=[item.pk])).text


def test_the_command_prints_its_counts(teacher, tmp_path, capsys):
    (file := tmp_path / "items.csv").write_bytes(FILE)
    call_command("import_items", file, "--curriculum=starter", "--teacher=teacher", "--json")
    assert json.loads(capsys.readouterr().out)["added"] == teacher.items.count() == 5


def test_a_classroom_practises_shared_items_and_its_own_teachers(classroom, concept, teacher, outsider):
    assign_curriculum(classroom, concept.curriculum)
    shared, own, _others = (
        save_item(Item(concept=concept, question="q", answer="1"), by=by) for by in (None, teacher, outsider)
    )
    save_item(Item(concept=concept, question="old", answer="1", is_retired=True), by=teacher)
    generate_item(concept, 1)
    assert set(items_for(classroom)) == {shared, own}
    with pytest.raises(Forbidden):
        save_item(shared, by=teacher)


def test_the_choices_of_an_item_in_use_can_be_reworded_but_not_moved(classroom, concept):
    item = save_item(Item(concept=concept, kind="choice", question="q", choices="a\nb", answer="1"))
    item.exercises.create(learner=classroom.learners.create(code="S1"))
    item.choices = "A\nb"
    save_item(item)
    item.choices = "b\nA"
    with pytest.raises(Refusal):
        save_item(item)


def test_a_teacher_writes_and_corrects_an_item_in_the_admin(concept, teacher, outsider, client_for, rekeyed):
    client, typed = client_for(teacher), {"concept": concept.pk, "kind": "number", "question": "몇 cm?"}
    assert client.post(reverse("admin:knowledge_item_add"), typed | {"answer": "많이"}).context["errors"]
    client.post(reverse("admin:knowledge_item_add"), typed | {"answer": "12cm", "choices": "left\nover"})
    page = reverse("admin:knowledge_item_change", args=[teacher.items.get().pk])
    client.post(page, typed | {"answer": "13", "unit": "cm"})
    assert rekeyed == [("13", teacher)]
    assert grade(teacher.items.get(), "130mm")
    assert "몇 cm?" in client.get(reverse("admin:knowledge_item_changelist")).text
    assert client_for(outsider).get(page).status_code == 302


def test_shared_and_generated_things_are_shown_but_not_changed(concept, teacher, client_for):
    client = client_for(teacher)
    for model, row in [("item", generate_item(concept, 1)), ("concept", concept)]:
        page = reverse(f"admin:knowledge_{model}_change", args=[row.pk])
        assert (client.get(page).status_code, client.post(page).status_code) == (200, 403)


def test_a_teacher_uploads_items_in_the_admin(starter, teacher, client_for):
    upload = {"curriculum": starter.pk, "file": SimpleUploadedFile("items.csv", FILE)}
    client_for(teacher).post(reverse("admin:knowledge_item_upload"), upload)
    assert teacher.items.count() == 5


def test_a_teacher_extends_her_copy_but_not_the_shared_graph(starter, concept, teacher, client_for):
    client, copy = client_for(teacher), copy_curriculum(starter, by=teacher)
    for curriculum in (starter, copy):
        typed = {"curriculum": curriculum.pk, "code": "X1", "name": "암산", "generator": "times-tables"}
        client.post(reverse("admin:knowledge_concept_add"), typed)
    assert not starter.concepts.filter(code="X1").exists()
    new, first = copy.concepts.get(code="X1"), copy.concepts.get(code="M3-01")
    for prerequisite in (concept, new, first, first):
        client.post(
            reverse("admin:knowledge_prerequisite_add"), {"prerequisite": prerequisite.pk, "concept": new.pk}
        )
    edge = new.edges_in.get()
    assert edge.prerequisite == first
    assert client.get(reverse("admin:knowledge_prerequisite_change", args=[edge.pk])).status_code == 200


def test_a_teacher_starts_and_copies_curricula_in_the_admin(starter, teacher, client_for):
    client = client_for(teacher)
    client.post(reverse("admin:knowledge_curriculum_add"), {"name": "과학"})
    client.post(
        reverse("admin:knowledge_curriculum_changelist"), {"action": "copy", "_selected_action": starter.pk}
    )
    assert {curriculum.name for curriculum in teacher.curricula.all()} == {"과학", "starter (teacher)"}


def test_a_question_stored_by_an_earlier_release_gets_the_solution_that_its_hints_lead_to(concept):
    concept.generator = "add-unlike-fractions"
    new = generate_item(concept, 1)
    Item.objects.update(hints="", solution="옛 풀이", solution_en="Old")
    generate_item(concept, 1)
    stored = Item.objects.values_list("hints", "solution", "solution_en").get()
    assert stored == (new.hints, new.solution, new.solution_en)


def test_hints_come_from_a_file_and_through_the_api(starter, teacher, client_for):
    import_items(
        "concept,question,answer,힌트\nM3-01,1+2?,3,하나 | 둘".encode(), curriculum=starter, by=teacher
    )
    client, url = client_for(teacher), reverse("api:item-detail", args=[teacher.items.get().pk])
    assert client.get(url).json()["hints"] == ["하나", "둘"]
    assert client.patch(url, {"hints_en": ["one"]}, "application/json").status_code == 400
    client.patch(url, {"hints": ["셋"], "hints_en": ["three"]}, "application/json")
    assert teacher.items.values_list("hints", "hints_en").get() == ("셋", "three")


def test_the_preview_typesets_what_is_typed(teacher, client_for):
    typed = {"question": "<b> 1/2", "kind": "choice", "choices": ["2/3", ""], "hints": "3/4"}
    html = client_for(teacher).post(reverse("admin:knowledge_item_preview"), typed).text
    assert (html.count("<mfrac>"), "<b>" in html) == (3, False)


def test_samples_are_printed_and_not_stored(starter, concept, capsys):
    save_item(Item(concept=concept, question="몇?", choices="가\n나", answer="2", kind="", hints="보세요"))
    call_command("sample_items", "--curriculum", "starter", "--count", "2", "--json")
    samples = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert samples[0] == {
        "concept": "M3-01",
        "question": "몇?\n① 가\n② 나",
        "answer": "나",
        "hints": ["보세요"],
        "mistakes": [],
        "figure": None,
    }
    assert len(samples) == 2 * starter.concepts.filter(generator__in=GENERATORS).count()
    assert samples[2:] == list(shipped_samples(2))[2:]
    assert Item.objects.count() == 1
