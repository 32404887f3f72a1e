"""Every route, admin page and socket, for every role. To add a route, add its line under table/."""

import csv
import io
import re
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.contrib import admin
from django.db.models import Model
from django.test import RequestFactory, override_settings
from django.urls import URLResolver, get_resolver, resolve
from django.views.generic import RedirectView

from classroom.lessons.actions.runs import reopen_for_team
from tests.access import visitors
from tests.access.roles import MAY_SEE, PEOPLE
from tests.access.rows import all_rows, listed_rows, page_rows
from tests.access.world import build_world
from tests.stand_in.screening_stand_in import StandIn
from tutorproject.asgi import sockets
from tutorproject.server.body_limits import UPLOAD_ROUTES

pytestmark = pytest.mark.filterwarnings("ignore:Pagination may")  # Of autocompletes that no form uses.

CATCH_ALLS = {"admin/(?P<url>.*)$", "api/v1/(?!schema$)"}
HOMES = {"/admin/", "/admin/classroom/", "/admin/search/"}
# These send everyone on to a sign-in page, which would otherwise read as a refusal.
SIGN_OUTS = {"/sign-out/", "/coding/sign-out/", "/i18n/setlang/"}


def patterns_under(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" if prefix else "")
        if isinstance(pattern, URLResolver):
            yield from patterns_under(pattern.url_patterns, route)
        else:
            yield route, pattern


def test_the_table_names_every_route_and_no_other():
    samples = defaultdict(lambda: "1", dimension="kind/key")
    named = set()
    for row in all_rows():
        path = urlsplit(row.path.format_map(samples)).path
        if row.method == "SOCKET":
            [route] = [str(socket.pattern) for socket in sockets.routes if socket.pattern.match(path[1:])]
        else:
            route = resolve(path).route
            assert (route in CATCH_ALLS) == ("no-such" in path), f"No such route: {row.path}"
        named |= {(route, None), (route, row.method.lower())}

    served = {(str(socket.pattern), "socket") for socket in sockets.routes}
    for route, pattern in patterns_under(get_resolver().url_patterns):
        # Each admin model has a nameless redirect to its change page, which shows nothing.
        methods = getattr(pattern.callback, "actions", [None])  # Only a viewset tells its methods.
        if getattr(pattern.callback, "view_class", None) is not RedirectView or pattern.name:
            served |= {(route, method) for method in methods if method != "head"}
    assert served - named == set()


def test_every_route_that_may_take_a_large_body_exists():
    names = {
        resolve(urlsplit(re.sub(r"{\w+}", "1", row.path)).path).view_name
        for row in all_rows()
        if row.method == "POST"
    }
    assert names >= UPLOAD_ROUTES


class Inspection:
    """Makes requests in the world, and collects their faults."""

    def __init__(self, world):
        self.world, self.browser, self.faults = world, visitors.Browser(), []
        self.browsers, self.keys = visitors.browsers(world), visitors.keys_by_scope(world)
        self.by_name = {visitor.name: visitor for visitor in self.browsers}
        self.ids = {name: row.pk if isinstance(row, Model) else row for name, row in vars(world).items()}
        cards = (world.card, world.learner_card)
        self.spellings = {marker: [marker] for marker in MAY_SEE} | {
            "CARDSECRET": [secret for card in cards for secret in (card.code, card.printed_code, card.token)]
        }

    def markers_in(self, outcome):
        everything = "".join([*outcome.files.values(), *outcome.headers.values()])
        return [
            marker for marker, forms in self.spellings.items() if any(form in everything for form in forms)
        ]

    def visit(self, visitor, method, path, body=None, *, let_in=None):
        filled = {field: value.format_map(self.ids) for field, value in (body or {}).items()}
        outcome = self.browser.visit(visitor, method, path.format_map(self.ids), filled)
        faults = [*self._of_access(outcome, path, let_in), *self._of_text(outcome, visitor, path)]
        self.faults += [f"{method} {path}: {visitor.name} {fault}" for fault in faults]
        return outcome

    def _of_access(self, outcome, path, let_in):
        if outcome.status >= 500:
            yield "met a server error"
        elif let_in is not None and let_in != (outcome.is_let_in or path in SIGN_OUTS):
            yield f"was {'refused' if let_in else 'let in'} ({outcome.status})"
        elif let_in is False and outcome.tables_written and not is_logged_edit(outcome, path):
            yield f"wrote to {outcome.tables_written}"

    def _of_text(self, outcome, visitor, path):
        for marker in self.markers_in(outcome):
            if visitor.person not in MAY_SEE[marker]:
                yield f"was shown {marker}"
        for name, text in outcome.files.items():
            if "html" in name and "<xss" in text:
                yield "got planted markup unescaped"
            if "csv" in name and any(
                cell[:1] == "=" for row in csv.reader(io.StringIO(text)) for cell in row
            ):
                yield f"got a formula in {name}"
            if ".xlsx/xl/worksheets/" in name and "<f>" in text:
                yield f"got a formula in {name}"
            if "html" in name and outcome.status == 200 and not path.startswith(("/admin/", "/api/")):
                policy = outcome.headers.get("Content-Security-Policy", "")
                if "default-src 'self'" not in policy or re.search(r"unsafe|\*|https?:", policy):
                    yield "got a page without the strict policy"


def is_logged_edit(outcome, path):
    """A teacher's attempt to edit a team's words is refused, and goes on record. A stranger's is a 404."""
    is_edit = path == "/api/v1/prompts/{prompt}/" and outcome.status == 403
    return is_edit and outcome.tables_written == {"classroom_event"}


def is_expected_in(visitor, row):
    has_scope = not visitor.key or row.scope == "any" or row.scope in visitor.scopes
    return row.let_in == PEOPLE or (visitor.person in row.let_in and has_scope)


@pytest.fixture(scope="module")
def _inspection(django_db_setup, django_db_blocker, tmp_path_factory):
    """The world is built once, in a transaction that holds each test's own and is never committed."""
    with (
        pytest.MonkeyPatch.context() as patch,
        override_settings(MEDIA_ROOT=tmp_path_factory.mktemp("uploads")),
        django_db_blocker.unblock(),
        visitors.undone(),
    ):
        patch.setattr("channels.db.close_old_connections", lambda: None)
        patch.setattr("django.test.client.store_rendered_templates", lambda *_, **__: None)  # Slow, unread.
        draw_the_sidebar_only_at_home(patch)
        StandIn().install(patch.setattr)
        yield Inspection(build_world())


@pytest.fixture
def inspection(_inspection, db):
    _inspection.faults.clear()
    return _inspection


@pytest.mark.parametrize("row", all_rows(), ids=lambda row: f"{row.method} {row.path}")
def test_everyone_gets_in_where_they_belong_and_nowhere_else(inspection, row):
    for visitor in callers_of(row, inspection.browsers, inspection.keys):
        inspection.visit(visitor, row.method, row.path, row.body, let_in=is_expected_in(visitor, row))
    assert inspection.faults == []


def test_the_other_lesson_modes_open_and_show_nothing_to_the_wrong_people(inspection):
    world, by_name = inspection.world, inspection.by_name
    for run in world.runs[:-1]:
        with visitors.undone():
            reopen_for_team(run, world.team, by=world.teacher)
            inspection.visit(by_name["team"], "GET", "/team/", let_in=True)
            inspection.visit(by_name["teacher"], "GET", "/admin/desk/{classroom}/", let_in=True)
    assert inspection.faults == []


@pytest.mark.parametrize(
    ("person", "path", "markers"),
    [
        ("administrator", "/admin/", "CLASSNAME STUDYNAME"),
        ("administrator", "/admin/agents/feedback/{feedback}/change/", "FEEDBACKTEXT LEARNERCODE MATERIAL"),
        ("administrator", "/admin/desk/{classroom}/cards/", "CARDSECRET"),
        ("administrator", "/admin/desk/{classroom}/portfolios/", "MODELTEXT REASONTEXT TEAMTEXT"),
        ("administrator", "/admin/tests/{classroom}/pre/learners/{learner}/", "LEARNERTEXT"),
        ("team", "/team/", "MODELTEXT REASONTEXT TEAMTEXT"),
        ("learner", "/learner/", "FEEDBACKTEXT"),
        ("coder", "/coding/texts/{task_token}/", "REASONTEXT"),
        ("researcher", "/api/v1/exports/{archive}/download/", "TEAMTEXT"),
    ],
)
def test_planted_text_reaches_its_owner(inspection, person, path, markers):
    """Otherwise its absence from other people's pages would mean nothing."""
    outcome = inspection.visit(inspection.by_name[person], "GET", path)
    assert set(inspection.markers_in(outcome)) >= set(markers.split())


def callers_of(row, browsers, keys):
    if row.path == "/api/v1/schema/":  # Public, and slow to draw up.
        return [visitor for visitor in browsers if visitor.name in {"anonymous", "outsider"}]
    if not row.path.startswith(("/admin/", "/api/")):
        return browsers if row.method == "SOCKET" else browsers + keys["-"]  # No page takes a key.
    # Where the classroom's own pupils are refused, another school's add nothing.
    return [visitor for visitor in browsers if "other_school" not in visitor.name] + keys.get(row.scope, [])


def draw_the_sidebar_only_at_home(monkeypatch):
    """It is the same on every page of the admin, and takes much of each page's time."""
    for name in ("get_sidebar_list", "get_app_list"):
        draw = getattr(admin.site, name)
        monkeypatch.setattr(
            admin.site,
            name,
            lambda request, *args, draw=draw: draw(request, *args) if request.path in HOMES else [],
        )


def test_a_teacher_gets_no_strangers_row_under_her_own_classroom(inspection):
    """The first id in the path is hers, and the second is not."""
    for row in page_rows():
        path = row.path.replace("{classroom}", "{other_classroom}").replace("{study}", "{other_study}")
        if path != row.path and path.count("{") > 1 and "{dimension}" not in path:  # A key, not an id.
            inspection.visit(inspection.by_name["outsider"], row.method, path, let_in=False)
    assert inspection.faults == []


@pytest.mark.parametrize(
    ("label", "row"), [(label, row) for label, row, viewers in listed_rows() if "outsider" not in viewers]
)
def test_a_strangers_bulk_action_writes_nothing(inspection, label, row):
    request = RequestFactory().get("/")
    request.user = inspection.world.administrator
    for action in admin.site.get_model_admin(apps.get_model(*label.split("/"))).get_actions(request):
        form = {"action": action, "_selected_action": f"{{{row}}}", "post": "yes"}
        outcome = inspection.visit(inspection.by_name["outsider"], "POST", f"/admin/{label}/", form)
        assert not outcome.tables_written, action
    assert inspection.faults == []
