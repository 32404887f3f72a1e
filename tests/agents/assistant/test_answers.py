"""How a stored answer is shown, and what becomes of it when its document or its library goes."""

import re
from unittest.mock import Mock

import pytest
from django.urls import reverse

from agents.assistant import jobs as assistant_jobs
from agents.assistant.actions.conversations import Kind, ask, record_answer, set_answer_hidden, start_thread
from agents.assistant.actions.trials import ask_as_teacher, record_trial_answer
from agents.assistant.answers import Answer, Claim, Layout, Source
from agents.assistant.memory import Memory, Subject
from agents.assistant.views import trial
from classroom.models import Event
from classroom.people.actions.classrooms import add_learners, create_classroom
from classroom.safety.actions.backlog import finish_screening
from core.jobs import run_due
from core.jobs.models import Job
from knowledge.library import actions, jobs, reading
from knowledge.library.models import Document, Library

JSON = {"Accept": "application/json"}
FEE = "The trip costs 12,000 won for each pupil."
SAID = "It is 12,000 won."
REPLACED, DELETED = "came from an older version", "taken out of the library"
CLOSED = "This library is closed for now"


@pytest.fixture
def library(classroom, teacher, monkeypatch):
    monkeypatch.setattr(jobs.reader, "read", reading.read)
    library = Library.objects.create(name="Outings", owner=teacher)
    actions.save_library(library, [classroom], by=teacher)
    return library


@pytest.fixture
def document(library):
    document = actions.add_document(library, "trip.txt", FEE.encode())
    run_due()
    return document


@pytest.fixture
def source(document):
    return lambda quote=FEE: Source(document.pk, document.name, None, "", 1, quote)


@pytest.fixture
def thread(library, team):
    return start_thread(library, team=team)


@pytest.fixture
def store(thread):
    def store(*claims, **fields):
        turn = ask(thread, "How much?")
        Job.objects.filter(payload={"turn": turn.pk}).delete()
        finish_screening(turn)
        record_answer(turn, Answer(list(claims), answerable=True, **fields), lease=Mock())
        return turn

    return store


@pytest.fixture
def turn(store, source, document):
    listed = Memory(listed=[Subject("Aquarium", [document.pk])])
    return store(Claim(SAID, (source(),)), memory=listed, surveyed=True)


@pytest.fixture
def pupil(team, client_for):
    return client_for(team)


@pytest.fixture
def desk(teacher, client_for):
    return client_for(teacher)


@pytest.fixture
def api(desk):
    return lambda path, **query: desk.get(f"/api/v1/{path}/", query).json()


@pytest.fixture
def chat(library):
    return reverse("library:chat", args=[library.pk])


def left_open(client, url):
    """A live page. Calling the result gives what it fetches next, which is empty if it was told nothing."""
    revision = client.get(url)["X-Revision"]
    return lambda: client.get(url, headers={"X-Revision": revision})


def page_of(thread):
    return reverse("conversations:thread", args=[thread.classroom_id, thread.pk])


def withdraw(document, how):
    if how == "replaced":
        actions.replace_document(document, document.name, b"The trip costs 9,000 won.")
        run_due()
    else:
        actions.delete_document(Document.objects.get(pk=document.pk))


def tables_on(page):
    return [
        [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in re.findall(r"<tr>(.*?)</tr>", table)]
        for table in re.findall(r"<table.*?</table>", page, re.DOTALL)
    ]


@pytest.mark.parametrize(("how", "mark"), [("replaced", REPLACED), ("deleted", DELETED)])
def test_an_answer_is_marked_once_its_document_goes(turn, document, pupil, desk, api, chat, how, mark):
    pages = [left_open(pupil, chat), left_open(desk, page_of(turn.thread))]
    assert mark not in pupil.get(chat).text
    assert api("questions", is_outdated="true")["count"] == 0
    withdraw(document, how)
    for page in (fetch().text for fetch in pages):
        assert (mark in page, SAID in page, "Aquarium" in page) == (True, True, False)
    [shown] = api("questions", is_outdated="true")["results"]
    assert (shown["is_outdated"], shown["citations"][0]["document_state"]) == (True, how)


@pytest.mark.parametrize(("how", "mark"), [("replaced", REPLACED), ("deleted", DELETED)])
def test_a_teachers_own_answers_are_marked_too(
    library, document, source, teacher, desk, api, monkeypatch, how, mark
):
    answer = Answer([Claim(SAID, (source(),))], answerable=True)
    monkeypatch.setattr(trial, "respond_to_teacher", lambda *_: answer)
    url = reverse("try-library", args=[library.pk])
    assert mark not in desk.post(url, {"question": "How much?"}, follow=True).text
    asked = ask_as_teacher(library, "How much?", by=teacher)
    Job.objects.all().delete()
    record_trial_answer(asked, answer, lease=Mock())
    assert api(f"trial-questions/{asked.pk}")["is_outdated"] is False
    withdraw(document, how)
    assert mark in desk.get(url).text
    shown = api(f"trial-questions/{asked.pk}")
    assert (shown["is_outdated"], shown["citations"][0]["document_state"]) == (True, how)


def test_a_document_deleted_while_its_answer_is_written_is_marked(store, source, document, pupil, chat):
    claim = Claim(SAID, (source(),))
    withdraw(document, "deleted")
    assert store(claim).citations.get().document_id is None
    assert DELETED in pupil.get(chat).text


def test_no_version_of_a_deleted_document_opens(turn, document, library, pupil, desk):
    withdraw(document, "replaced")
    original = reverse("library:original", args=[document.pk])
    assert pupil.get(original).status_code == 200
    actions.delete_document(library.documents.get(status="ready"))
    routes = [
        original,
        f"/admin/library/document/{document.pk}/download/",
        f"/api/v1/documents/{document.pk}/download/",
    ]
    assert {pupil.get(original).status_code, *(desk.get(url).status_code for url in routes)} == {404}


def test_a_version_that_an_earlier_release_left_behind_is_closed_to_pupils(
    turn, document, library, pupil, desk
):
    withdraw(document, "replaced")
    library.documents.filter(status="ready").delete()
    assert pupil.get(reverse("library:original", args=[document.pk])).status_code == 404
    assert DELETED in pupil.get(reverse("library:citation", args=[turn.citations.get().pk])).text
    assert (
        "earlier version of a deleted"
        in desk.get(reverse("admin:library_library_health", args=[library.pk])).text
    )


@pytest.mark.parametrize(
    ("how", "recalled", "listed"),
    [("kept", [True], 1), ("hidden", [], 0), ("replaced", [], 1), ("deleted", [], 1)],
)
def test_the_next_answer_is_not_told_a_withdrawn_one(
    turn, document, teacher, monkeypatch, how, recalled, listed
):
    if how == "hidden":
        set_answer_hidden(turn, True, by=teacher)
    elif how != "kept":
        withdraw(document, how)
    monkeypatch.setattr(assistant_jobs, "respond", respond := Mock(return_value=(Answer(), None)))
    ask(turn.thread, "And for two?")
    run_due()
    _inquiry, _question, memory, history = respond.call_args.args
    assert ([SAID in each.answer for each in history], len(memory.listed)) == (recalled, listed)


def test_a_hidden_answer_is_out_of_pupils_reach_until_it_is_shown_again(
    turn, document, classroom, teacher, pupil, desk, chat
):
    hide, show = (reverse(f"conversations:{name}", args=[classroom.pk, turn.pk]) for name in ("hide", "show"))
    citation, fetch = reverse("library:citation", args=[turn.citations.get().pk]), left_open(pupil, chat)
    assert all(part in pupil.get(chat).text for part in (SAID, FEE, "Aquarium", citation))
    assert hide in desk.get(page_of(turn.thread)).text

    desk.post(hide)
    own_page = desk.post(hide, follow=True).text
    assert all(part in own_page for part in (SAID, "Hidden from pupils", show))
    assert desk.get(citation).status_code == 200
    thread_page = pupil.get(reverse("library:thread", args=[turn.thread.library_id, turn.thread_id]))
    for page in (fetch().text, thread_page.text, pupil.get(citation).text):
        assert "The teacher has hidden this answer." in page
        assert not any(part in page for part in (SAID, FEE, "Aquarium", 'class="citation"'))
    withdraw(document, "replaced")
    assert pupil.get(reverse("library:original", args=[document.pk])).status_code == 404

    desk.post(show)
    assert SAID in pupil.get(chat).text
    logged = Event.objects.filter(kind__in=[Kind.LIBRARY_ANSWER_HIDDEN, Kind.LIBRARY_ANSWER_SHOWN])
    assert [(each.kind, each.data["turn"]) for each in logged.order_by("serial")] == [
        (Kind.LIBRARY_ANSWER_HIDDEN, turn.pk),
        (Kind.LIBRARY_ANSWER_SHOWN, turn.pk),
    ]


def test_the_api_hides_and_shows_an_answer(turn, desk, api, pupil, chat):
    hidden = desk.post(f"/api/v1/questions/{turn.pk}/hide/").json()
    assert (bool(hidden["hidden_at"]), SAID in hidden["answer"]) == (True, True)
    assert [api("questions", is_hidden=value)["count"] for value in ("true", "false")] == [1, 0]
    assert SAID not in pupil.get(chat).text
    assert desk.post(f"/api/v1/questions/{turn.pk}/show/").json()["hidden_at"] is None


def routes_of(turn, document):
    library, thread = turn.thread.library_id, turn.thread_id
    reads = {
        "chat": [library],
        "thread": [library, thread],
        "citation": [turn.citations.get().pk],
        "document": [document.pk],
        "picture": [document.pk, 1],
        "original": [document.pk],
    }
    writes = {"ask": [library], "start": [library], "ask-in-thread": [library, thread]}
    return [
        (method, reverse(f"library:{name}", args=args))
        for method, routes in [("GET", reads), ("POST", writes)]
        for name, args in routes.items()
    ]


@pytest.mark.parametrize("recorded", [True, False], ids=["closed now", "closed by an earlier release"])
def test_a_closed_library_says_so_on_every_route(turn, document, library, teacher, pupil, recorded):
    actions.save_library(library, [], by=teacher)
    if not recorded:
        library.former_classrooms.clear()
    for method, url in routes_of(turn, document):
        response = pupil.generic(method, url)
        assert response.status_code == 403, url
        assert (CLOSED in response.text, 'href="/team/"' in response.text) == (True, True), url
        assert "12,000" not in response.text
    refusal = pupil.post(reverse("library:ask", args=[library.pk]), {"question": "And?"}, headers=JSON)
    assert refusal.json()["message"] == "This library is not open to your class now."


def test_an_open_chat_follows_its_library_closing_and_opening(library, classroom, teacher, client_for, chat):
    learner = client_for(add_learners(classroom, 1, by=teacher)[0])
    fetch = left_open(learner, chat)
    actions.save_library(library, [], by=teacher)
    assert (fetch().status_code, CLOSED in fetch().text) == (200, True)
    assert 'href="/learner/"' in learner.get(chat).text
    actions.save_library(library, [classroom], by=teacher)
    assert 'id="asking"' in fetch().text


def test_a_library_that_the_classroom_never_had_does_not_exist(turn, document, library, teacher, client_for):
    actions.save_library(library, [], by=teacher)
    stranger = client_for(create_classroom("6-1", teachers=[teacher]).teams.first())
    for method, url in routes_of(turn, document):
        response = stranger.generic(method, url)
        assert (response.status_code, library.name in response.text) == (404, False), url


@pytest.mark.parametrize(
    ("layout", "tables"),
    [
        (Layout(head=("Year", "Fee"), rows=(("5", "<b>"),)), [[["Year", "5"], ["Fee", "&lt;b&gt;"]]]),
        (
            Layout(head=("Year", "Fee"), rows=(("5", "a"), ("6", "b"))),
            [[["Year", "Fee"], ["5", "a"], ["6", "b"]]],
        ),
        (Layout(rows=(("Fee", "a"), ("Day", "b"))), [[["Fee", "a"], ["Day", "b"]]]),
        (
            Layout(head=tuple("ABCD"), rows=(tuple("1234"), tuple("567"))),
            [
                [["A", "1"], ["B", "2"], ["C", "3"], ["D", "4"]],
                [["A", "5"], ["B", "6"], ["C", "7"], ["D", ""]],
            ],
        ),
    ],
)
def test_a_row_is_a_table_that_fits_a_phone(store, source, pupil, desk, api, chat, layout, tables):
    turn = store(Claim(layout.text, (source(),), is_quote=True, layout=layout), Claim("Enjoy it."))
    assert tables_on(pupil.get(chat).text) == tables_on(desk.get(page_of(turn.thread)).text) == tables
    laid_out, plain = api(f"questions/{turn.pk}")["claims"]
    assert (laid_out["layout"]["rows"], plain["layout"]) == (list(map(list, layout.rows)), None)


def test_a_list_keeps_its_lead_in_and_items(store, source, pupil, chat):
    layout = Layout("Bring these:", items=("water", "a <hat>"))
    store(Claim(layout.text, (source(),), is_quote=True, layout=layout))
    page = pupil.get(chat).text
    assert "<p>Bring these:</p>" in page
    assert "<ul><li>water</li><li>a &lt;hat&gt;</li></ul>" in page


@pytest.mark.parametrize(
    ("quote", "shown"),
    [
        (FEE, f"<p>{FEE}</p>"),
        ("Bring:\n• <water>", "<p>Bring:</p><p>• &lt;water&gt;</p>"),
        ("Year\tFee\n5\t3,000", "<tr><td>5</td><td>3,000</td></tr>"),
        ("Year: 5 | Time: 9:00", '<th scope="row">Time</th><td>9:00</td>'),
        ("\ta\tb\tc", "<span>a</span> <span>b</span> <span>c</span>"),
    ],
)
def test_the_sources_words_stand_beneath_a_sentence(store, source, pupil, chat, quote, shown):
    store(Claim(SAID, (source(quote),)))
    page = pupil.get(chat).text
    assert page.index(SAID) < page.index("The document says") < page.index(shown)


def test_a_quote_is_not_shown_twice(store, source, pupil, chat):
    store(Claim(FEE, (source(),), is_quote=True))
    assert pupil.get(chat).text.count(FEE) == 1
