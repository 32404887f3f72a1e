from uuid import uuid4

import pytest

from agents.assistant.actions.documents import SUMMARY_JOB
from agents.courses.actions import copy_with_documents, load_course
from agents.courses.bundles import bundle_of, shipped_bundle
from agents.courses.files import read_file, write_file
from agents.models import LessonTrial
from classroom.lessons.actions.courses import COURSE_DIR, install_shipped_courses
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Course, Lesson
from core.errors import Conflict
from core.jobs.inline import finishing_jobs
from core.jobs.models import Job
from knowledge.library.access import documents_of, libraries_of
from knowledge.library.actions import library_named
from knowledge.library.finding import search
from knowledge.library.models import Document, Library, Status

pytestmark = pytest.mark.usefixtures("quick_library")

READING = "reading-with-the-library"


@pytest.fixture
def reading(db):
    return Course.objects.get(slug=READING)


@pytest.mark.parametrize("slug", sorted(path.stem for path in COURSE_DIR.glob("*.toml")))
def test_a_shipped_course_is_in_both_languages_and_loads_as_a_teachers_file(slug, teacher):
    bundle = read_file(write_file(bundle_of(Course.objects.get(slug=slug), teacher)))
    loaded, _is_new = load_course(bundle, by=teacher)
    assert bundle_of(loaded, teacher).teaching == shipped_bundle(slug).teaching
    for lesson in loaded.lessons.all():
        assert all(
            [lesson.title_en, lesson.task_en, *(english for _ko, english in lesson.rubric + lesson.tags)]
        )


def test_an_upgrade_adds_the_new_courses_and_no_document_or_job(db):
    before = list(Lesson.objects.values_list("course__slug", "number", "task_ko"))
    Course.objects.exclude(slug__in=["leftovers", "open-practice"]).delete()
    for _start in range(2):
        install_shipped_courses()
    assert list(Lesson.objects.values_list("course__slug", "number", "task_ko")) == before
    assert [*Library.objects.all(), *Job.objects.all()] == []


def test_opening_a_reading_lesson_is_all_that_it_needs(reading, classroom, teacher):
    lessons = [open_lesson(classroom, lesson, by=teacher).lesson for lesson in reading.lessons.all()]
    assert [lesson.documents.filter(status=Status.READY).count() for lesson in lessons] == [2, 4, 4, 6]
    assert Document.objects.count() == 6
    within = list(lessons[1].documents.values_list("pk", flat=True))
    for question, words in [
        ("곶감의 하얀 가루는 뭐예요?", "당분"),
        ("Does a magpie's nest have a roof?", "a roof"),
    ]:
        assert words in str(search(Library.objects.get(), question, within=within)[0])


def test_the_story_in_the_first_task_is_the_librarys(reading, teacher):
    bundle = bundle_of(reading, teacher)
    lesson, names = bundle.outline.entries[0]
    for task, name in zip([lesson.task_ko, lesson.task_en], names, strict=True):
        _title, *paragraphs, _credit = bundle.documents[name].read().decode().split("\n\n")
        assert task.endswith("\n".join(paragraphs))


def test_not_even_an_administrator_meets_its_library(reading, classroom, administrator, client_for):
    open_lesson(classroom, reading.lessons.first(), by=administrator)
    assert [*libraries_of(administrator), *documents_of(administrator)] == []
    library = Library.objects.get()
    client_for(administrator).post(f"/admin/library/library/{library.pk}/delete/", {"post": "yes"})
    assert library.documents.count() == 6
    with pytest.raises(Conflict, match="ships with TutorGate"):
        library_named(library.name)


@pytest.mark.parametrize("was_taught", [False, True])
def test_a_copy_has_documents_that_she_can_change(was_taught, reading, classroom, teacher):
    if was_taught:
        open_lesson(classroom, reading.lessons.first(), by=teacher)
    with finishing_jobs():
        copy = copy_with_documents(reading, by=teacher)
    used = set(Document.objects.filter(lessons__course=copy))
    assert used == set(documents_of(teacher).filter(status=Status.READY))
    assert len(used) == 6


def test_its_texts_can_be_printed_before_any_class_has_opened_it(reading, teacher, client_for):
    page = client_for(teacher).get(f"/admin/classroom/course/{reading.pk}/document/", {"name": "감 세 개.md"})
    assert "<h1>감 세 개</h1>" in page.text


def test_the_editor_lists_its_documents_and_only_a_try_stores_them(reading, model, teacher, client_for):
    browser, lesson, lessons = client_for(teacher), reading.lessons.get(number=1), "/admin/classroom/lesson"
    page = browser.get(f"{lessons}/{lesson.pk}/change/").text
    assert browser.post(f"{lessons}/preview/?lesson={lesson.pk}").status_code == 200
    assert ("감 세 개.md" in page, "Magpie.md" in page, "have been deleted" in page) == (True, False, False)
    assert [*Library.objects.all(), *Job.objects.all()] == []

    browser.post(f"{lessons}/trials/{uuid4()}/?lesson={lesson.pk}", {"message": "감은 몇 개예요?"})
    used = Document.objects.filter(pk__in=LessonTrial.objects.get().document_ids)
    assert {each.name for each in used} == {"감 세 개.md", "Three Persimmons.md"}


def test_no_provider_summarises_a_shipped_text(reading, model, classroom, teacher, stocked):
    open_lesson(classroom, reading.lessons.first(), by=teacher)
    with finishing_jobs():
        copy_with_documents(reading, by=teacher)
    hers = stocked()
    assert [job.payload for job in Job.objects.filter(name=SUMMARY_JOB)] == [{"document": hers.pk}]
