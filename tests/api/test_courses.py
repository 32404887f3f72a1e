import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from knowledge.library.actions import delete_document

BRIEF = {
    "style": "coach",
    "role": "사서",
    "instructions": "근거를 물어보세요.",
    "rubric": [{"ko": "근거가 있어요.", "en": ""}],
    "is_conversation": True,
    "is_individual": True,
    "gate": "first",
}


@pytest.fixture
def draft(own_course):
    return {"course": own_course.pk, "number": 1, "title_ko": "가", "task_ko": "나"}


@pytest.fixture
def briefed(api, draft, stocked):
    return api.post("/api/v1/lessons/", {**draft, **BRIEF, "documents": [stocked().pk]}).json()


def test_a_change_keeps_the_fields_that_it_leaves_out(api, briefed, teacher):
    url = f"/api/v1/lessons/{briefed['id']}/"
    assert briefed.items() >= {**BRIEF, "documents": [teacher.libraries.get().documents.get().pk]}.items()
    assert api.patch(url, {"task_ko": "다"}).json() == {**briefed, "task_ko": "다"}
    assert api.patch(url, {"documents": []}).json()["documents"] == []


def test_sending_a_lesson_back_keeps_it_bound_to_deleted_documents(api, briefed, own_course):
    url = f"/api/v1/lessons/{briefed['id']}/"
    delete_document(own_course.lessons.get().documents.get())
    assert api.patch(url, api.get(url).json()).json()["documents"] is None
    assert own_course.lessons.get().uses_documents


def test_a_lessons_new_fields_are_checked(api, draft, stocked, outsider):
    own, elsewhere, foreign = (stocked(library=name) for name in "가나다")
    outsider.libraries.add(foreign.library)
    for changes, field in [
        ({"documents": [own.pk, elsewhere.pk]}, "documents"),
        ({"documents": [foreign.pk]}, "documents"),
        ({"documents": [stocked("그림.png").pk]}, "documents"),
        ({"documents": [own.pk], "answer_count": 3}, "answer_count"),
        ({"instructions": "숨은\U000e0041 말"}, "instructions"),
        ({"role": "가" * 301}, "role"),
    ]:
        [named] = api.post("/api/v1/lessons/", {**draft, **changes}).json()["error"]["fields"]
        assert named.startswith(field)


def test_a_shared_course_is_read_but_not_written(api, api_for, briefed, draft, teacher, colleague):
    hers, url = api_for(colleague), f"/api/v1/courses/{draft['course']}/"
    assert hers.get(url).status_code == 404
    assert api.patch(url, {"title_ko": "새 이름", "shared_with": teacher.school_id + 1}).status_code == 400
    assert api.patch(url, {"shared_with": teacher.school_id}).json()["title_ko"] == "설득하는 글"
    assert api.patch(url, {"title_en": "Persuasion"}).json()["shared_with"] == teacher.school_id
    assert hers.get(url).json()["is_editable"] is False
    assert hers.get(f"/api/v1/lessons/{briefed['id']}/").json() == {**briefed, "documents": None}
    assert hers.patch(url, {"shared_with": None}).status_code == 403
    assert hers.patch(f"/api/v1/lessons/{briefed['id']}/", {"task_ko": "다"}).status_code == 403
    assert hers.post("/api/v1/lessons/", draft).status_code == 403


def test_a_course_moves_between_schools_and_its_documents_need_the_librarys_scope(
    api, api_for, briefed, teacher, outsider
):
    url = f"/api/v1/courses/{briefed['course']}/download/"
    assert api_for(teacher, "lessons:read").get(url).status_code == 403
    data = api.get(url).getvalue()

    def post(*scopes):
        body = {"file": SimpleUploadedFile("course.zip", data)}
        return api_for(outsider, *scopes).post("/api/v1/courses/import/", body, format="multipart")

    assert [each.status_code for each in (post("lessons:write"), post(), post())] == [403, 201, 200]
    lesson = outsider.courses.get().lessons.get()
    assert (lesson.role, lesson.documents.get().name) == ("사서", "까치.txt")


def test_a_colleagues_documents_are_copied_which_needs_the_librarys_scope(
    api_for, draft, stocked, colleague, classroom
):
    lent = stocked()
    classroom.teachers.add(colleague)
    lent.library.classrooms.add(classroom)
    body = {**draft, "course": colleague.courses.create(title_ko="읽기").pk, "documents": [lent.pk]}
    assert (
        api_for(colleague, "lessons:write", "library:read").post("/api/v1/lessons/", body).status_code == 403
    )
    saved = api_for(colleague).post("/api/v1/lessons/", body).json()
    assert saved["documents"] == [colleague.libraries.get().documents.get().pk]
