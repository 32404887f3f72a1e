import re

import pytest

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.activities import judge_option
from classroom.lessons.actions.demonstrations import ask_demonstration, publish_demonstration
from classroom.lessons.actions.lessons import copy_course, save_lesson
from classroom.lessons.actions.peers import deal_prompts, return_to_peer
from classroom.lessons.actions.runs import open_lesson
from classroom.lessons.selectors.work import work_of
from classroom.models import Answer, Course, Lesson, PeerReturn
from classroom.safety.actions.redaction import erase
from classroom.safety.copies import copies_of
from classroom.safety.selectors import erased_drafts
from core.errors import Forbidden
from core.jobs import run_due

LESSONS, COURSES = "/admin/classroom/lesson/", "/admin/classroom/course/"


@pytest.fixture
def shipped(db):
    return Course.objects.get(slug="leftovers")


@pytest.fixture
def own(shipped, teacher):
    return copy_course(shipped, by=teacher).lessons.get(number=3)


@pytest.fixture
def browser(teacher, client_for):
    return client_for(teacher)


def page_of(lesson):
    return f"{LESSONS}{lesson.pk}/change/"


def shown_at(browser, url):
    """The form's values, as a browser would send them back."""
    values = {field.name: field.value() for field in browser.get(url).context["form"]}
    typed = {name: value.replace("\n", "\r\n") for name, value in values.items() if isinstance(value, str)}
    return {name: "" if value is None else value for name, value in values.items()} | typed


def save(browser, url, **changes):
    return browser.post(url, {**shown_at(browser, url), **changes}, follow=True)


def test_one_post_copies_a_course_and_lands_on_the_same_lesson(shipped, browser, teacher):
    url = f"{COURSES}{shipped.pk}/copy/"
    assert url in browser.get(page_of(shipped.lessons.get(number=5))).text
    assert browser.get(url).status_code == 405
    response = browser.post(url, {"number": 5})
    copy = teacher.courses.get()
    assert response.url == page_of(copy.lessons.get(number=5))
    fields = ["number", "task_ko", "tags", "verdicts", "self_checks", "treatment_mode", "looks_back_at"]
    assert list(copy.lessons.values(*fields)) == list(shipped.lessons.values(*fields))
    assert "(copy 2)" in browser.post(url, follow=True).text


def test_shipped_lessons_are_read_only_even_for_an_administrator(shipped, administrator, client_for):
    browser, lesson = client_for(administrator), shipped.lessons.get(number=2)
    page = browser.get(page_of(lesson)).text
    assert "목적 | Purpose" in page
    assert 'id="lesson-fields" disabled' in page
    assert 'id="save"' not in page
    assert browser.post(page_of(lesson)).status_code == 403
    assert browser.post(f"{COURSES}{shipped.pk}/change/").status_code == 403
    with pytest.raises(Forbidden):
        save_lesson(lesson, by=administrator)


def test_every_copied_lesson_saves_as_it_is_and_makes_nothing(own, browser, classroom):
    Lesson.objects.filter(pk=own.pk).update(task_ko="첫 줄\n둘째 줄")
    for lesson in own.course.lessons.all():
        open_lesson(classroom, lesson, by=None)
        assert "Nothing was changed." in save(browser, page_of(lesson)).text
    assert own.course.lessons.count() == 8


def test_an_unused_version_is_edited_in_place_from_lines_as_people_type_them(own, browser):
    save(browser, page_of(own), tags=" 목적|Purpose \r\n\r\n분량\r\n말투 ｜ Tone\r\n때 ㅣ Time\r\n곳 |")
    own.refresh_from_db()
    assert own.tags == [["목적", "Purpose"], ["분량", ""], ["말투", "Tone"], ["때", "Time"], ["곳", ""]]
    assert own.course.lessons.count() == 8


def test_a_used_version_is_kept_and_the_edit_becomes_the_next(own, browser, classroom, teacher):
    run, stale = open_lesson(classroom, own, by=teacher), shown_at(browser, page_of(own))
    before = Lesson.objects.values().get(pk=own.pk)
    response = save(browser, page_of(own), title_en="Our survey")
    new = own.course.lessons.get(number=3, version=2)
    assert "Saved as version 2" in response.text
    assert response.redirect_chain[-1][0] == page_of(new)
    assert Lesson.objects.values().get(pk=run.lesson_id) == before

    assert "an earlier version" in browser.get(page_of(own)).text
    assert own not in browser.get(LESSONS).context["cl"].result_list
    assert own in browser.get(LESSONS, {"versions": "all"}).context["cl"].result_list
    assert copy_course(own.course, by=teacher).lessons.get(number=3).title_en == "Our survey"

    refused = browser.post(page_of(own), {**stale, "task_en": "Typed in another tab"}).text
    assert "has a newer version" in refused
    assert "Typed in another tab" in refused


def test_a_teams_timeline_outlives_an_edit_of_the_open_lesson(model, own, teams, teacher, client_for):
    team, lesson = teams[0], own.course.lessons.get(number=2)
    run = open_lesson(team.classroom, lesson, by=teacher)
    first = submit_prompt(team, run, "The first try")
    review_prompt(first, "return", by=teacher, tags=["대상"], reason="A reader would be lost.")
    review_prompt(submit_prompt(team, run, "The second try"), "pass", by=teacher)
    run_due()
    judge_option(team, Answer.objects.get(), 1, verdict="O", reason="Easy for us")

    edited = Lesson.objects.get(pk=lesson.pk)
    edited.tags, edited.verdicts = [["분량", ""]], [["좋다", ""], ["나쁘다", ""]]
    save_lesson(edited, by=teacher)
    open_lesson(team.classroom, edited, by=teacher)
    page = client_for(team).get("/team/").text
    for text in ["The first try", "Audience", "would be lost", "for leaving less", "Easy for us"]:
        assert text in page
    assert 'data-latest="The second try"' in page
    assert "/options/1/" not in page
    assert "The first try" not in client_for(teams[1]).get("/team/").text


class TestEditingAnOpenLesson:
    @pytest.fixture
    def teach(self, own, classroom, teacher):
        return lambda number: open_lesson(classroom, own.course.lessons.get(number=number), by=teacher)

    @pytest.fixture
    def edit(self, classroom, teacher):
        def open_next_version(run):
            lesson = Lesson.objects.get(pk=run.lesson_id)
            lesson.task_ko += " 짧게 쓰세요."
            save_lesson(lesson, by=teacher)
            return open_lesson(classroom, lesson, by=teacher)

        return open_next_version

    @pytest.fixture
    def desk(self, browser, classroom):
        return lambda path="": browser.get(f"/admin/desk/{classroom.pk}/{path}")

    def test_the_desk_keeps_the_last_prompt_and_compares_the_next_with_it(
        self, teach, edit, desk, team, teacher
    ):
        run = teach(3)
        prompt = submit_prompt(team, run, "Write a notice")
        review_prompt(prompt, "return", by=teacher, tags=["대상"], reason="A reader would be lost.")
        run = edit(run)
        page = desk().text
        assert all(text in page for text in ["Write a notice", "would be lost", "Before the lesson was"])
        assert page.count("Nothing sent yet") == 5

        submit_prompt(team, run, "Write a notice for parents")
        page = desk().text
        assert "Write a notice<ins> for parents</ins>" in page
        assert "would be lost" in page
        assert "Before the lesson was" not in page

    def test_an_answer_that_comes_after_the_edit_and_is_held_waits_on_the_desk(
        self, model, screener, teach, edit, desk, teams, teacher
    ):
        run = teach(3)
        review_prompt(submit_prompt(teams[3], run, "Write a notice"), "pass", by=teacher)
        edit(run)
        screener.harm.append("as much as you can eat")
        run_due()
        page = desk()
        assert page.context["cards"][0].team == teams[3]
        assert "Show it to the team" in page.text

    def test_returns_stay_with_their_writers_and_a_held_one_can_be_released(
        self, teach, edit, desk, teams, teacher, client_for
    ):
        run = teach(7)
        for team in teams[:2]:
            submit_prompt(team, run, "Write a notice")
        deal_prompts(run, by=teacher)
        dealt = PeerReturn.objects.get(submission__team=teams[0])
        return_to_peer(teams[0], dealt, tags=["대상"], reason="Ask me at kid@example.com")
        edit(run)
        assert "The other team has not seen it." in desk().text
        assert "kid@example.com" in client_for(teams[0]).get("/team/").text
        assert "kid@example.com" not in client_for(teams[1]).get("/team/").text

    def test_the_teachers_prompt_stays_published_until_she_publishes_another(
        self, model, teach, edit, desk, team, teacher, client_for
    ):
        def publish(run, text):
            demonstration = ask_demonstration(run, text, by=teacher)
            run_due()
            publish_demonstration(demonstration, by=teacher)

        first = teach(1)
        publish(first, "Our greens are left")
        second = edit(first)
        for page in (desk(), desk("projector/"), client_for(team).get("/team/")):
            assert "Our greens are left" in page.text

        publish(second, "Our soup is left")
        first.refresh_from_db()
        assert desk().text.count("Published to the class") == 1
        assert [work_of(team, run).demonstration.run for run in (first, second)] == [first, second]

    def test_going_back_to_the_first_version_keeps_the_seconds_work(
        self, teach, edit, desk, team, teacher, client_for
    ):
        first = teach(3)
        submit_prompt(team, edit(first), "Write a notice")
        open_lesson(team.classroom, first.lesson, by=teacher)
        assert "Write a notice" in desk().text
        assert 'data-latest="Write a notice"' in client_for(team).get("/team/").text

    def test_a_draft_keeps_its_place_and_an_erasure_still_finds_it(
        self, teach, edit, team, teacher, client_for
    ):
        def draft_key():
            return re.search(r'data-draft="(prompt-\d+)"', client_for(team).get("/team/").text)[1]

        run = teach(3)
        before = draft_key()
        prompt = submit_prompt(team, edit(run), "Write a notice")
        assert draft_key() == before
        erase(prompt, by=teacher)
        assert f"{team.topic}.{before}" in dict(erased_drafts(team.classroom))

    def test_erasing_finds_the_same_words_from_before_the_edit(self, teach, edit, teams):
        run, text = teach(3), "Ring 010-1234-5678"
        before, _neighbours = (submit_prompt(team, run, text) for team in teams[:2])
        assert copies_of(submit_prompt(teams[0], edit(run), text)) == [before]

    def test_retracing_from_a_copy_finds_every_version_of_the_original(self, teach, edit, own, team, teacher):
        run = teach(5)
        prompts = [submit_prompt(team, run, "A poster"), submit_prompt(team, edit(run), "A big poster")]
        copied = copy_course(own.course, by=teacher).lessons.get(number=6)
        work = work_of(team, open_lesson(team.classroom, copied, by=teacher))
        assert [version.prompt for version in work.looked_back_at] == prompts


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"tags": ""}, "tags", "at least one tag"),
        ({"tags": "", "treatment_mode": "transfer", "control_mode": "peer"}, "tags", "at least one tag"),
        ({"tags": "목적\n목적 | Aim"}, "tags", "twice"),
        ({"tags": "목적 | Aim\n목표 | aim"}, "tags", "twice"),
        ({"tags": "가" * 31}, "tags", "longer than 30"),
        ({"tags": "| Purpose"}, "tags", "Korean first"),
        ({"tags": "목적 | 상황 | 대상"}, "tags", "one bar"),
        ({"self_checks": "\n".join(map(str, range(13)))}, "self_checks", "at most 12"),
        ({"treatment_mode": "judge"}, "verdicts", "two verdict labels"),
        ({"treatment_mode": "retrace"}, "looks_back_at", "earlier lesson"),
        ({"treatment_mode": "retrace", "looks_back_at": 3}, "looks_back_at", "earlier lesson"),
        ({"control_task_en": "Ask"}, "control_task_ko", "in Korean too"),
        ({"answer_count": 11}, "answer_count", "10"),
        ({"task_ko": "가" * 2001}, "task_ko", "2000"),
    ],
)
def test_a_lesson_that_could_not_be_taught_is_refused_at_its_field(own, browser, changes, field, cause):
    before = list(Lesson.objects.values())
    assert cause in save(browser, page_of(own), **changes).context["form"].errors[field][0]
    assert list(Lesson.objects.values()) == before


def test_a_teacher_adds_a_course_and_its_lessons(browser, teacher, shipped):
    page = browser.post(f"{COURSES}add/", {"title_ko": "물 아끼기"}, follow=True)
    course = teacher.courses.get()
    assert f"?course={course.pk}&amp;number=1" in page.text
    lesson = {"course": course.pk, "number": 1, "title_ko": "물", "task_ko": "물어보세요", "tags": "목적"}
    save(browser, f"{LESSONS}add/", **lesson)
    assert "already has a lesson" in save(browser, f"{LESSONS}add/", **lesson).text
    assert "valid choice" in save(browser, f"{LESSONS}add/", **{**lesson, "course": shipped.pk}).text
    assert course.lessons.get().tags == [["목적", ""]]


def test_another_teachers_course_is_nowhere_to_be_seen(own, outsider, client_for):
    Course.objects.filter(pk=own.course_id).update(title_en="Kingfishers")
    other = client_for(outsider)
    for url in [LESSONS, f"{LESSONS}?versions=all", f"{LESSONS}add/?course={own.course_id}", COURSES]:
        assert "Kingfishers" not in other.get(url).text, url
    assert other.get(page_of(own)).status_code == 302
    assert other.post(f"{COURSES}{own.course_id}/copy/").status_code == 404
