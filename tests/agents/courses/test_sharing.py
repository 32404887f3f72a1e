import pytest

from agents.courses.actions import copy_with_documents, save_with_documents
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.courses import share_course
from classroom.lessons.actions.lessons import save_lesson
from classroom.models import Course, Lesson, School, Study, User
from classroom.people.access import courses_of
from classroom.people.actions.classrooms import create_classroom
from core.errors import Forbidden, Refusal
from core.jobs.inline import finishing_jobs
from knowledge.library.actions import delete_library, replace_document
from knowledge.library.models import Status
from research.protocol.forms import LessonsForm
from research.protocol.selectors import courses_for

COURSES = "/admin/classroom/course/"


@pytest.fixture
def shared(own_lesson, stocked, teacher):
    lesson = own_lesson([stocked()], instructions="근거를 물어보세요.")
    share_course(lesson.course, teacher.school_id, by=teacher)
    return lesson


def test_a_course_is_open_to_its_school_only_while_shared(
    own_course, teacher, colleague, outsider, client_for
):
    far = User.objects.create_user("far", is_staff=True, school=School.objects.create(name="Far"))

    def users():
        return {each for each in (teacher, colleague, outsider, far) if own_course in courses_of(each)}

    assert users() == {teacher}
    client_for(teacher).post(f"{COURSES}{own_course.pk}/share/", {"school": teacher.school_id})
    assert users() == {teacher, colleague}
    client_for(teacher).post(f"{COURSES}{own_course.pk}/share/")
    assert users() == {teacher}


def test_co_teachers_use_each_others_courses_while_they_share_a_classroom(own_course, teacher, outsider):
    hers = Course.objects.create(title_ko="시", owner=outsider)
    rooms = [create_classroom(name, teachers=[teacher, outsider], team_count=1) for name in "AB"]
    for user in (teacher, outsider):
        assert list(courses_of(user).exclude(owner=None)) == [own_course, hers]
    for room in rooms:
        room.teachers.remove(outsider)
    assert list(courses_of(outsider).exclude(owner=None)) == [hers]


def test_it_is_shared_only_by_its_owner_and_with_her_school(shared, teacher, colleague, administrator):
    with pytest.raises(Forbidden):
        share_course(shared.course, None, by=colleague)
    with pytest.raises(Forbidden):
        share_course(Course.objects.get(slug="leftovers"), teacher.school_id, by=administrator)
    with pytest.raises(Refusal, match="its owner's school"):
        share_course(shared.course, School.objects.create(name="Far").pk, by=teacher)


def test_a_teacher_with_no_school_is_told_what_to_do(outsider, client_for):
    course = Course.objects.create(title_ko="시", owner=outsider)
    assert "has no school" in client_for(outsider).get(f"{COURSES}{course.pk}/change/").text


def test_a_colleague_reads_and_downloads_but_never_edits(shared, colleague, client_for):
    browser, page = client_for(colleague), f"{COURSES}{shared.course_id}/"
    home = browser.get(COURSES).text
    assert home.index("Shared with me") < home.index("By teacher") < home.index("Comes with TutorGate")
    assert f"?course={shared.course_id}" not in home
    assert "근거를 물어보세요." in browser.get(f"{page}change/").text
    assert browser.get(f"{page}download/")["Content-Type"] == "application/zip"
    assert browser.get(f"{page}document/", {"name": "까치.txt"}).getvalue().decode() == "까치는 텃새이다."
    assert browser.post(f"{page}change/", {"title_ko": "내 것"}).status_code == 403
    assert browser.post(f"{page}share/").status_code == 403
    with pytest.raises(Forbidden):
        save_lesson(shared, by=colleague)


def test_a_class_keeps_the_lesson_it_began_and_gets_no_other(
    shared, own_lesson, teacher, colleague, client_for
):
    room, browser = create_classroom("5-2", teachers=[colleague], team_count=1), client_for(colleague)

    def opens(lesson):
        return browser.post(f"/admin/desk/{room.pk}/lessons/{lesson.pk}/open/").status_code == 302

    assert opens(shared)
    run = room.runs.get()
    share_course(shared.course, None, by=teacher)
    shared.task_ko = "나만 볼 과제"
    save_lesson(shared, by=teacher)
    assert submit_prompt(room.teams.get(), run, "까치는 텃새인가요?").status == "pending"
    browser.post(f"/admin/desk/{room.pk}/lessons/close/")
    assert [opens(each) for each in (run.lesson, shared, own_lesson())] == [True, False, False]
    assert browser.get(f"{COURSES}{shared.course_id}/download/").status_code == 404


def test_a_colleagues_copy_outlasts_the_original_documents(shared, teacher, colleague):
    with finishing_jobs():
        copy = copy_with_documents(shared.course, by=colleague)
    delete_library(teacher.libraries.get())
    document = copy.lessons.get().documents.get()
    assert (document.library.owner, document.status, copy.shared_with) == (colleague, Status.READY, None)
    assert document.chunks.get().text == "까치는 텃새이다."
    assert not document.library.classrooms.exists()


def test_her_own_copy_uses_the_same_documents(shared, teacher):
    copy = copy_with_documents(shared.course, by=teacher)
    assert copy.lessons.get().documents.get() == shared.documents.get()
    assert teacher.libraries.count() == 1


def test_a_protocol_is_offered_only_what_a_study_can_teach_and_told_whose(shared, own_lesson, colleague):
    plain = own_lesson(tags=[["근거", ""]])
    form = LessonsForm(courses=courses_for(Study.objects.create(name="Study"), colleague))
    offered = dict(form.fields["lessons"].choices)
    assert list(offered) == ["Cutting school-lunch leftovers", "Open practice", "설득하는 글 · teacher"]
    assert [pk for pk, _label in offered["설득하는 글 · teacher"]] == [plain.pk]


@pytest.fixture
def lent(stocked, classroom, colleague):
    """A document that the colleague may read, since its library is open to a classroom of theirs."""
    document = stocked()
    classroom.teachers.add(colleague)
    document.library.classrooms.add(classroom)
    return document


def test_a_lesson_hands_on_no_later_version_of_a_colleagues_document(lent, teacher, colleague, client_for):
    form = {"title_ko": "가", "task_ko": "나", "library": lent.library_id, "documents": [lent.pk]}
    with finishing_jobs():
        page = client_for(colleague).post("/admin/classroom/lesson/add/", form, follow=True)
    assert "uses copies of them" in page.text
    course = colleague.courses.get()
    share_course(course, colleague.school_id, by=colleague)
    lent.library.classrooms.clear()
    with finishing_jobs():
        replace_document(lent, lent.name, "새 시험지".encode(), teacher)

    third = User.objects.create_user("third", is_staff=True, school=colleague.school)
    read = client_for(third).get(f"{COURSES}{course.pk}/document/", {"name": lent.name})
    assert read.getvalue().decode() == "까치는 텃새이다."
    copy = course.lessons.get().documents.get()
    assert (copy.library.owner, copy.status) == (colleague, Status.READY)


def test_a_document_is_copied_once_and_never_to_where_pupils_read(lent, colleague, classroom, administrator):
    course = colleague.courses.create(title_ko="읽기")

    def copy_for(number):
        lesson = Lesson(course=course, number=number, title_ko="가", task_ko="나")
        save_with_documents(lesson, [lent], by=administrator)
        return lesson.documents.get()

    first = copy_for(1)
    assert (copy_for(2), first.library.owner) == (first, colleague)
    first.library.classrooms.add(classroom)
    assert not copy_for(3).library.classrooms.exists()


def test_a_refused_save_copies_no_file(lent, colleague, teacher, tmp_path):
    lesson = Lesson(course=colleague.courses.create(title_ko="읽기"), number=1, title_ko="가", task_ko="나")
    with pytest.raises(Forbidden):
        save_with_documents(lesson, [lent], by=teacher)
    assert len(list(tmp_path.glob("library/*"))) == 1
