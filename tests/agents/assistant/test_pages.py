"""What pupils and teachers see of a library."""

import re

import pytest
from django.urls import reverse

from agents.models import Citation, Thread, Turn
from classroom.gate.actions.screens import set_paused
from classroom.people.actions.classrooms import add_learners, create_classroom
from core.jobs import run_due
from knowledge.library import actions, jobs, reading
from knowledge.library.models import Library
from tutorproject.demo.library import DOCUMENTS

JSON = {"Accept": "application/json"}
TERMS = "새싹 어린이 적금 상품설명서.pdf"
TRIP = """# Museum trip

## What to bring

Bring a packed lunch, water and a <script>hat</script>.

## Cost

The trip costs 12,000 won for each pupil.
"""
COST = "How much does the museum trip cost?"


@pytest.fixture
def library(classroom, teacher, monkeypatch):
    monkeypatch.setattr(jobs.reader, "read", reading.read)  # Spares each test a process.
    library = Library.objects.create(name="Money", owner=teacher)
    library.classrooms.add(classroom)
    actions.add_document(library, "Museum trip.md", TRIP.encode())
    actions.add_document(library, TERMS, (DOCUMENTS / TERMS).read_bytes())
    run_due()
    return library


@pytest.fixture
def pupil(team, client_for):
    return client_for(team)


@pytest.fixture
def ask(library, pupil):
    def post(question, client=pupil, **fields):
        url = reverse("library:ask", args=[library.pk])
        response = client.post(url, {"question": question, **fields}, headers=JSON)
        run_due()
        return response

    return post


def chat_of(library):
    return reverse("library:chat", args=[library.pk])


def links_to_sources(page):
    return re.findall(r'class="citation" href="([^"]+)"', page.replace("&amp;", "&"))


def marks_on(page):
    return " ".join(re.findall(r"<mark data-mark>(.*?)</mark>", page))


def test_teams_and_learners_find_the_library_only_while_it_is_open(
    library, classroom, teacher, pupil, client_for
):
    learner = client_for(add_learners(classroom, 1, by=teacher)[0])
    for client, home in [(pupil, "/team/"), (learner, "/learner/")]:
        assert chat_of(library) in client.get(home).text
        assert "Tell me about Museum trip" in client.get(chat_of(library)).text
    assert not Thread.objects.exists()

    actions.save_library(library, [], by=teacher)
    for client, home in [(pupil, "/team/"), (learner, "/learner/")]:
        assert chat_of(library) not in client.get(home).text
        assert client.get(chat_of(library)).status_code == 403


def test_opening_a_library_reaches_the_pages_that_are_open(library, classroom, teacher, pupil):
    library.classrooms.clear()
    revision = pupil.get("/team/")["X-Revision"]
    actions.save_library(library, [classroom], by=teacher)
    assert chat_of(library) in pupil.get("/team/", headers={"X-Revision": revision}).text


def test_the_page_says_what_the_assistant_is_doing(library, pupil):
    pupil.post(reverse("library:ask", args=[library.pk]), {"question": COST})
    assert "Waiting to start" in pupil.get(chat_of(library)).text


def test_a_citation_opens_its_section_with_the_passage_marked(library, pupil, ask):
    ask(COST)
    page = pupil.get(chat_of(library)).text
    assert "Museum trip · Cost, paragraph" in page
    assert "12,000 won" in marks_on(pupil.get(links_to_sources(page)[0]).text)


def test_a_citation_of_a_pdf_opens_the_picture_of_its_page(library, pupil, ask):
    ask("새싹 어린이 적금의 중도해지 금리는?")
    link = links_to_sources(pupil.get(chat_of(library)).text)[0]
    page = pupil.get(link).text
    assert "2 / 2" in page
    assert 'class="highlight"' in page
    assert "해지" in marks_on(page)
    picture = re.search(r'<image href="([^"]+)"', page)[1]
    assert pupil.get(picture).content.startswith(b"\x89PNG")
    assert pupil.get(picture.replace("2.png", "3.png")).status_code == 404
    assert "data-mark" not in pupil.get(link, {"sheet": 1}).text
    assert {pupil.get(link, {"sheet": wrong}).status_code for wrong in ("3", "-1", "x", "9" * 30)} == {404}


def test_a_calculation_shows_its_result_once_and_leads_to_the_filled_in_calculator(library, pupil, ask):
    ask("새싹 어린이 적금에 한 달에 30만원씩 1년 넣으면 얼마 받아?")
    page = pupil.get(chat_of(library)).text
    assert page.count(Turn.objects.get().calculations[0]["result"]) == 1
    calculator = re.search(rf'href="({reverse("calculators:savings")}\?[^"]+)"', page)[1]
    assert "3,649,500" in pupil.get(calculator.replace("&amp;", "&")).text


def test_questions_and_documents_stay_text(library, pupil, ask):
    ask("<b>What should I bring on the museum trip?</b>")
    assert "&lt;b&gt;What should" in pupil.get(chat_of(library)).text
    document = reverse("library:document", args=[library.documents.get(name="Museum trip.md").pk])
    page = pupil.get(document, {"quote": "Send me your password"}).text
    assert "<script>hat" not in page
    assert "your password" not in page


def test_a_question_sent_twice_is_asked_once(ask):
    assert [ask(COST, request_key="one").status_code for _ in range(2)] == [204, 204]
    assert (Thread.objects.count(), Turn.objects.count()) == (1, 1)


def test_a_refused_question_leaves_nothing_behind(ask):
    assert ask("  ").json()["message"] == "Write your question first."
    assert not Thread.objects.exists()


def test_a_pause_holds_questions_and_documents(library, classroom, teacher, pupil, ask):
    set_paused(classroom, True, by=teacher)
    assert ask(COST).json()["retry"] is True
    assert 'id="screen" hidden' in pupil.get(chat_of(library)).text
    assert pupil.get(reverse("library:document", args=[library.documents.first().pk])).status_code == 409


def test_a_new_conversation_keeps_the_earlier_one_at_hand(library, pupil, ask):
    ask(COST)
    earlier = reverse("library:thread", args=[library.pk, Thread.objects.get().pk])
    page = pupil.post(reverse("library:start", args=[library.pk]), follow=True).text
    assert earlier in page
    assert links_to_sources(page) == []
    assert f'href="{earlier}#turn-' in pupil.get(links_to_sources(pupil.get(earlier).text)[0]).text


def test_a_conversation_is_hidden_from_everyone_else(library, classroom, teacher, outsider, ask, client_for):
    ask(COST)
    thread, citation = Thread.objects.get(), reverse("library:citation", args=[Citation.objects.first().pk])
    learners = add_learners(classroom, 6, by=teacher)
    for other in map(client_for, [classroom.teams.get(number=2), learners[0]]):
        assert COST not in other.get(chat_of(library)).text
        assert other.get(reverse("library:thread", args=[library.pk, thread.pk])).status_code == 404
        asking = reverse("library:ask-in-thread", args=[library.pk, thread.pk])
        assert other.post(asking, {"question": "And?"}).status_code == 404
        assert other.get(citation).status_code == 404
    stranger = client_for(outsider)
    assert stranger.get(citation).status_code == 404
    assert stranger.get(reverse("conversations:thread", args=[classroom.pk, thread.pk])).status_code == 404
    erasing = reverse("conversations:erase", args=[classroom.pk, Turn.objects.get().pk])
    assert stranger.post(erasing).status_code == 404
    assert client_for(teacher).get(citation).status_code == 200


def test_documents_open_only_to_the_class_and_its_teachers(
    library, school, teacher, outsider, pupil, client, client_for
):
    terms = library.documents.get(name=TERMS)
    elsewhere = create_classroom("6-1", school=school, teachers=[outsider]).teams.first()
    urls = [
        reverse("library:document", args=[terms.pk]),
        reverse("library:picture", args=[terms.pk, 1]),
        reverse("library:original", args=[terms.pk]),
    ]
    for visitor in (client, client_for(outsider), client_for(elsewhere)):
        assert [visitor.get(url).status_code for url in urls] == [404] * 3
    for visitor in (pupil, client_for(teacher)):
        download = visitor.get(urls[2])
        assert download["Content-Disposition"].startswith("attachment")
        assert download.getvalue() == (DOCUMENTS / TERMS).read_bytes()
    actions.save_library(library, [], by=teacher)
    assert [pupil.get(url).status_code for url in urls] == [403] * 3


def test_a_citation_outlives_its_documents_replacement_and_removal(
    library, classroom, pupil, ask, client_for
):
    ask(COST)
    link, old = (
        links_to_sources(pupil.get(chat_of(library)).text)[0],
        library.documents.get(name="Museum trip.md"),
    )
    actions.replace_document(old, old.name, TRIP.replace("12,000", "9,000").encode())
    run_due()
    page = pupil.get(link).text
    assert "older version" in page
    assert "12,000" in marks_on(page)
    other_team = client_for(classroom.teams.get(number=2))
    assert other_team.get(reverse("library:document", args=[old.pk])).status_code == 404

    actions.delete_document(old)
    page = pupil.get(link).text
    assert "taken out of the library" in page
    assert "12,000" in page


def test_the_teacher_reads_flagged_questions_and_erases_them(
    library, classroom, teacher, pupil, ask, client_for
):
    ask("My number is 010-1234-5678. How much does the museum trip cost?")
    ask(COST, client=client_for(classroom.teams.get(number=2)))
    turn, desk = Turn.objects.earliest("pk"), client_for(teacher)
    home = reverse("conversations:home", args=[classroom.pk])
    assert home in desk.get(reverse("desk:home", args=[classroom.pk])).text
    assert len(desk.get(home).context["rows"]) == 2
    assert desk.get(home, {"only": "flagged"}).context["rows"] == [(turn.thread, turn)]
    page = desk.get(reverse("conversations:thread", args=[classroom.pk, turn.thread_id])).text
    assert "A phone number" in page
    assert "Written by: Passages and the calculator" in page

    revision = pupil.get(chat_of(library))["X-Revision"]
    erased = desk.post(reverse("conversations:erase", args=[classroom.pk, turn.pk]), follow=True)
    for page in (erased.text, pupil.get(chat_of(library), headers={"X-Revision": revision}).text):
        assert "erased by the teacher" in page
        assert "1234-5678" not in page
    assert desk.get(home, {"only": "flagged"}).context["rows"] == []


def test_the_teacher_sees_what_the_documents_left_unanswered(library, classroom, teacher, ask, client_for):
    ask("Who invented football?")
    ask(COST, client=client_for(classroom.teams.get(number=2)))
    page = client_for(teacher).get(reverse("conversations:home", args=[classroom.pk]), {"only": "unanswered"})
    assert [thread.team.number for thread, _turn in page.context["rows"]] == [1]


def test_the_admin_finds_a_question_and_links_to_its_conversation(
    classroom, teacher, outsider, ask, client_for
):
    ask(COST)
    turn = Turn.objects.get()
    link = reverse("conversations:thread", args=[classroom.pk, turn.thread_id])
    for name, pk in [("thread", turn.thread_id), ("turn", turn.pk)]:
        listing = reverse(f"admin:agents_{name}_changelist") + "?q=museum"
        assert link in client_for(teacher).get(listing).text
        assert link in client_for(teacher).get(reverse(f"admin:agents_{name}_change", args=[pk])).text
        assert link not in client_for(outsider).get(listing).text
    of_another = {"library__id__exact": Library.objects.create(name="Science", owner=teacher).pk}
    assert link not in client_for(teacher).get(reverse("admin:agents_thread_changelist"), of_another).text


def test_the_teacher_tries_a_library_before_opening_it(library, teacher, outsider, client_for):
    library.classrooms.clear()
    url, desk = reverse("try-library", args=[library.pk]), client_for(teacher)
    assert url in desk.get(reverse("admin:library_library_health", args=[library.pk])).text
    page = desk.post(url, {"question": COST}, follow=True).text
    assert "12,000 won" in marks_on(desk.get(links_to_sources(page)[0]).text)
    desk.post(url, {"question": "새싹 어린이 적금의 가입 대상은?"})
    assert "3,649,500" in desk.post(url, {"question": "한 달에 30만원씩 넣으면 얼마 받아?"}, follow=True).text
    assert links_to_sources(desk.post(url, {"restart": ""}, follow=True).text) == []
    assert not Thread.objects.exists()
    assert "Write your question first." in desk.post(url, {"question": " "}).text
    assert client_for(outsider).get(url).status_code == 404
