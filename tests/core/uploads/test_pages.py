"""On each page a template imports back, a preview saves nothing, and a second import adds nothing."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from python_calamine import CalamineWorkbook

from classroom.models import Learner, Study
from classroom.people.actions.classrooms import ensure_learners
from core.jobs import finishing_jobs
from knowledge.curricula.actions.curricula import assign_curriculum
from knowledge.models import Concept, Curriculum, Item
from research.consent.models import Consent
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import prepare_sitting
from research.outcomes.models import TestAnswer
from tracing.assignments.actions.paper import create_paper_test
from tracing.models import Attempt


@pytest.fixture
def starter(classroom):
    curriculum = Curriculum.objects.get(name="starter")
    assign_curriculum(classroom, curriculum)
    return curriculum


@pytest.fixture
def browser(client_for, teacher):
    return client_for(teacher)


def post(browser, url, files, **fields):
    uploads = {name: SimpleUploadedFile("table", data) for name, data in files.items()}
    return browser.post(url, uploads | fields)


def preview_then_save(browser, url, files, model, **fields):
    """Returns the previews before and after saving, and the number of rows that saving added."""
    before = model.objects.count()
    first = post(browser, url, files, preview="1", **fields)
    assert (first.status_code, model.objects.count()) == (200, before), first.text
    counts = []
    for _time in range(2):
        with finishing_jobs():
            assert post(browser, url, files, **fields).status_code == 302
        counts.append(model.objects.count() - before)
    assert counts[0] == counts[1]
    second = post(browser, url, files, preview="1", **fields)
    return first.context["preview"], second.context["preview"], counts[0]


@pytest.mark.parametrize(("language", "extension"), [("ko", "xlsx"), ("en", "csv")])
def test_the_example_templates_import_back(browser, classroom, starter, language, extension):
    browser.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    pages = [
        ("roster", ["file"], Learner, {"classroom": classroom.pk}, 3),
        ("admin:knowledge_curriculum_upload", ["concepts", "edges"], Concept, {"curriculum": "mine"}, 2),
        ("admin:knowledge_item_upload", ["file"], Item, {"curriculum": starter.pk}, 3),
        ("admin:tracing_importbatch_upload", ["file"], Attempt, {"classroom": classroom.pk}, 2),
    ]
    for route, names, model, fields, expected in pages:
        url = reverse(route)
        files = {
            name: browser.get(url, {"template": f"{number}.{extension}"}).content
            for number, name in enumerate(names, start=1)
        }
        assert all(data.startswith((b"PK", b"\xef\xbb\xbf")) for data in files.values())
        first, second, added = preview_then_save(browser, url, files, model, **fields)
        assert (added, list(first.ignored)) == (expected, [])
        assert first.summary != second.summary
    assert browser.get(url, {"template": "2.xlsx"}).status_code == 404


def test_a_classrooms_own_templates_import_back_once_filled_in(browser, classroom, starter, teacher):
    classroom.study = Study.objects.create(name="Pilot")
    classroom.save()
    ensure_learners(classroom, ["007", "S02"])
    set_questions(create_test(classroom.study, seed=1), [QuestionPair("write", "Books", "Pens")])
    prepare_sitting(classroom, "pre")
    quiz = create_paper_test(classroom, "Fractions", taken_on=classroom.today(), question_count=1, by=teacher)
    pages = [
        (reverse("quizzes:import-marks", args=[classroom.pk, quiz.pk]), "q1", "O", Attempt),
        (reverse("sittings:import", args=[classroom.pk, "pre"]), "q1", "Find a book", TestAnswer),
        (reverse("class-consent:upload", args=[classroom.pk]), "consent", "O", Consent),
    ]
    browser.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    for url, column, value, model in pages:
        workbook = CalamineWorkbook.from_filelike(BytesIO(browser.get(url, {"template": "1.xlsx"}).content))
        header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
        assert [row[0] for row in rows[-2:]] == ["007", "S02"]
        for row in rows:
            row[header.index(column)] = "M4-16" if row[0] == "concept" else value
        rows[-2][0] = "7"  # As Excel saves the CSV template.
        lines = [[*header, "이름"], *([*row, "김민준"] for row in rows)]
        data = "\r\n".join(map(",".join, lines)).encode("cp949")

        first, second, added = preview_then_save(browser, url, {"file": data}, model)

        assert (added, first.ignored, str(first.samples[0].rows[0][0])) == (2, ["이름"], "007")
        assert first.summary != second.summary


def test_a_preview_shows_cells_as_text_and_never_an_ignored_one(browser, classroom):
    data = "student,skill,correct,<i>이름\nS01,<b>Adding,O,김민준\n".encode()
    url = reverse("admin:tracing_importbatch_upload")

    page = post(browser, url, {"file": data}, classroom=classroom.pk, preview="1").text

    assert ("&lt;b&gt;Adding" in page, "&lt;i&gt;이름" in page, "김민준" in page) == (True, True, False)


def test_a_preview_is_refused_like_an_import(client_for, outsider, classroom, browser):
    files, fields = {"file": b"code,team\nS01,red\nS02,1\n,2\n"}, {"classroom": classroom.pk, "preview": "1"}

    own = post(browser, reverse("roster"), files, **fields)
    foreign = post(client_for(outsider), reverse("roster"), files, **fields)

    assert (own.status_code, [error.line for error in own.context["refusal"].errors]) == (400, [2, 4])
    assert list(foreign.context["form"].errors) == ["classroom"]
