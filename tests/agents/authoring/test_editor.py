import pytest

from classroom.lessons.actions.lessons import delete_lesson, save_lesson
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Lesson, Study, StudySlot
from core.errors import Conflict, Forbidden
from tests.agents.authoring.conftest import LESSONS, WRITTEN

ADD = f"{LESSONS}add/"


def page_of(lesson, page="change"):
    return f"{LESSONS}{lesson.pk}/{page}/"


def problems_in(response):
    return {name: errors[0] for name, errors in response.context["form"].errors.items()}


def test_a_title_and_a_task_make_a_lesson_and_her_first_course(browser, teacher, classroom):
    assert problems_in(browser.post(ADD, {"title_ko": "물"})).keys() == {"task_ko"}
    assert not teacher.courses.exists()
    for _ in range(2):
        page = browser.post(ADD, WRITTEN, follow=True)
    first, second = teacher.courses.get().lessons.all()
    assert (first.number, second.number, second.style, second.gate) == (1, 2, "direct", "every")

    opening = f"/admin/desk/{classroom.pk}/lessons/{second.pk}/open/"
    assert opening in page.text
    browser.post(opening)
    assert classroom.runs.get().lesson == second


def test_the_page_suggests_a_conversation_for_a_new_lesson_only(browser):
    assert browser.get(ADD).context["form"]["is_conversation"].value() is True
    saved = browser.post(ADD, WRITTEN, follow=True)
    assert saved.context["form"]["is_conversation"].value() is False


def test_a_new_lesson_goes_to_the_course_last_written_in_or_to_the_one_named(browser, own_lesson, teacher):
    usual, other = own_lesson().course, teacher.courses.create(title_ko="과학")
    assert browser.get(ADD).context["form"]["course"].value() == usual.pk
    assert f'value="{other.pk}" selected' in browser.get(ADD, {"course": other.pk}).text
    browser.post(ADD, WRITTEN | {"course": other.pk})
    assert other.lessons.get().number == 1


def test_a_post_of_some_fields_keeps_the_others(browser, own_lesson, shelve, teacher):
    settings = {"style": "coach", "is_conversation": True, "is_individual": True, "gate": "first"}
    lesson = own_lesson(shelve(teacher, "물.md"), role="편집자", rubric=[["O | X", ""]], **settings)
    before = Lesson.objects.values().get(pk=lesson.pk)
    browser.post(page_of(lesson), {"title_ko": "새 제목", "treatment_mode": "loop", "control_mode": "loop"})
    assert Lesson.objects.values().get(pk=lesson.pk) == before | {"title_ko": "새 제목"}
    assert lesson.documents.count() == 1


def test_the_control_arm_is_hidden_outside_a_study_and_follows_her_mode(browser, own_lesson, classroom):
    lesson = own_lesson()
    browser.post(page_of(lesson), {"treatment_mode": "transfer"})
    assert Lesson.objects.get(pk=lesson.pk).control_mode == "transfer"
    browser.post(page_of(lesson), {"treatment_mode": "loop", "is_conversation": "True"})
    assert Lesson.objects.get(pk=lesson.pk).is_conversation
    assert "control_mode" not in browser.get(page_of(lesson)).text
    assert "control_mode" in browser.get(page_of(own_lesson(control_task_ko="물어보세요"))).text

    classroom.study = Study.objects.create(name="Trial")
    classroom.save()
    page = browser.get(page_of(lesson)).text
    assert "control_mode" in page
    assert "cannot be taught in a study" in page
    assert "/open/" not in page


@pytest.mark.parametrize("was_taught", [False, True])
def test_a_stale_page_keeps_her_words_and_can_save_them(browser, own_lesson, classroom, teacher, was_taught):
    lesson = own_lesson()
    url = page_of(lesson)
    stale = {"opened_as": browser.get(url).context["form"]["opened_as"].value(), "role": "Typed here"}
    if was_taught:
        open_lesson(classroom, Lesson.objects.get(pk=lesson.pk), by=teacher)
    lesson.role = "Typed elsewhere"
    save_lesson(lesson, by=teacher)

    page = browser.post(url, stale).text
    assert "Typed here" in page
    assert f'name="overwrite" formaction="{page_of(lesson)}"' in page
    assert Lesson.objects.get(pk=lesson.pk).role == "Typed elsewhere"
    browser.post(page_of(lesson), stale | {"overwrite": ""})
    assert Lesson.objects.get(pk=lesson.pk).role == "Typed here"


class TestDocuments:
    def test_they_come_from_one_library_of_hers(self, browser, own_lesson, shelve, teacher, outsider):
        lesson, (water, scan) = own_lesson(), shelve(teacher, "물.md", "사진.pdf")
        [elsewhere], [foreign] = shelve(teacher, "흙.md"), shelve(outsider, "비밀.md")
        scan.status = "scan"
        scan.save()
        for library, ticked, field in [
            (foreign.library_id, [foreign], "library"),
            ("kept", [foreign], "library"),
            (water.library_id, [foreign], "documents"),
            (water.library_id, [water, elsewhere], "documents"),
            (water.library_id, [scan], "documents"),
            (water.library_id, [], "documents"),
        ]:
            page = browser.post(page_of(lesson), {"library": library, "documents": [d.pk for d in ticked]})
            assert problems_in(page).keys() == {field}
            assert "비밀" not in page.text
        assert "A scan with no text" in page.text

        browser.post(page_of(lesson), {"library": water.library_id, "documents": [water.pk]})
        assert list(lesson.documents.all()) == [water]
        browser.post(page_of(lesson), {"library": "", "documents": [water.pk]})
        assert not lesson.documents.exists()
        assert not Lesson.objects.get(pk=lesson.pk).uses_documents

    def test_she_may_keep_anothers_as_copies_but_add_none(
        self, browser, own_lesson, stocked, teacher, outsider
    ):
        kept, dropped, other = (stocked(name, name) for name in ["물.md", "흙.md", "비밀.md"])
        lesson = own_lesson([kept, dropped])
        teacher.libraries.update(owner=outsider)
        assert "비밀" not in browser.get(page_of(lesson)).text
        assert problems_in(browser.post(page_of(lesson), {"library": "kept", "documents": [other.pk]}))
        browser.post(page_of(lesson), {"library": "kept", "documents": [kept.pk]})
        assert list(lesson.documents.values_list("name", "library__owner")) == [("물.md", teacher.pk)]

    def test_an_edit_does_not_free_the_model_from_deleted_ones(self, browser, own_lesson, shelve, teacher):
        lesson = own_lesson(shelve(teacher, "물.md"))
        lesson.documents.get().delete()
        assert "have been deleted" in browser.get(page_of(lesson)).text
        browser.post(page_of(lesson), {"library": "kept", "title_ko": "새 제목"})
        lesson.refresh_from_db()
        assert (lesson.title_ko, lesson.uses_documents) == ("새 제목", True)


def test_the_preview_shows_the_unsaved_form_and_its_clashes_and_stores_nothing(browser, teacher):
    typed = {"task_ko": "<b>물</b>", "rubric": "근거가 있다", "style": "prompt_only", "role": "편집자"}
    html = browser.post(f"{LESSONS}preview/", typed).text
    for text in ["&lt;b&gt;물", "<li>근거가 있다", "gets no role", "at least one tag", "Your title appears"]:
        assert text in html
    assert "is required" not in html
    assert not teacher.courses.exists()


def test_the_hint_names_personal_data(browser):
    hint = browser.post(f"{LESSONS}hint/", {"text": "민준이에게 010-1234-5678로 전화해요"}).json()
    assert "a name, a phone number" in hint["message"]


@pytest.mark.parametrize(("task", "warns"), [("민준이의 마음을 알아봐요.", False), ("글을 읽어요.", True)])
def test_the_hint_on_a_try_knows_the_lessons_own_names(browser, task, warns):
    typed = {"title_ko": "이야기", "task_ko": task, "text": "민준이에게 편지를 써요"}
    assert bool(browser.post(f"{LESSONS}hint/", typed).json()["message"]) == warns


class TestDeleting:
    def test_only_an_unused_version_of_her_own_goes(self, browser, own_run, teacher, outsider, lesson):
        taught = own_run().lesson
        edited = Lesson.objects.get(pk=taught.pk)
        edited.title_ko = "새 제목"
        save_lesson(edited, by=teacher)
        for kept in (taught, lesson):
            assert browser.post(page_of(kept, "delete"), {"post": "yes"}).status_code == 403
        with pytest.raises(Forbidden):
            delete_lesson(edited, by=outsider)
        assert "becomes the current one" in browser.get(page_of(edited, "delete")).text
        browser.post(page_of(edited, "delete"), {"post": "yes"})
        assert list(taught.course.lessons.all()) == [taught]

    def test_a_frozen_or_retraced_lesson_stays(self, browser, own_lesson, teacher):
        frozen, retraced = own_lesson(), own_lesson()
        StudySlot.objects.create(study=Study.objects.create(name="Trial"), lesson=frozen)
        own_lesson(treatment_mode="retrace", looks_back_at=2, tags=[["목적", ""]])
        with pytest.raises(Conflict, match="frozen"):
            delete_lesson(frozen, by=teacher)
        assert "looks back at this" in browser.post(page_of(retraced, "delete"), {"post": "yes"}).text
        assert frozen.course.lessons.count() == 3
