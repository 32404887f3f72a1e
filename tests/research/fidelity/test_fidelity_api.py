import pytest
from django.core.management import call_command
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory, force_authenticate
from rest_framework.views import APIView

from classroom.models import Study, User
from core.api.errors import handle_exception
from core.errors import Conflict, Forbidden, NotNow, Refusal, Throttled
from research.fidelity.api import FidelitySerializer
from research.fidelity.selectors import fidelity
from tests.research.simulation import Simulation

URL = "/api/v1/fidelity/"


@pytest.fixture
def api(client_for, researcher):
    return client_for(researcher)


def error_of(response):
    assert set(response.json()["error"]) == {"code", "message", "fields"}
    return response.status_code, response.json()["error"]["code"]


def test_only_staff_get_in(client, client_for, team):
    assert error_of(client.get(URL)) == (401, "not_authenticated")
    assert error_of(client.get("/api/v1/nothing/")) == (401, "not_authenticated")
    assert error_of(client_for(team).get(URL)) == (401, "not_authenticated")
    assert error_of(client_for(User.objects.create_user("coder")).get(URL)) == (403, "permission_denied")


def test_a_bare_get_gives_the_callers_studies_and_no_other(api, study, researcher, teacher, client_for):
    Study.objects.create(name="Second").researchers.add(researcher)
    other = Study.objects.create(name="Somebody else's")
    theirs = Simulation(other, teacher).enrol("X")
    assert [each["name"] for each in api.get(URL).json()["results"]] == [study.name, "Second"]
    assert client_for(teacher).get(URL).json()["results"] == []
    for query in ({"study": other.pk}, {"classroom": theirs.pk}, {"study": 999_999}):
        assert error_of(api.get(URL, query)) == (404, "not_found")


def test_filters_narrow_the_figures_and_the_schema_describes_them(api, study, teacher, model):
    simulation = Simulation(study, teacher)
    treatment, control = simulation.enrol("T"), simulation.enrol("C", "control")
    for classroom, lesson in [(treatment, 3), (treatment, 4), (control, 4)]:
        simulation.let_through(simulation.open(classroom, lesson))

    def answers(**query):
        return api.get(URL, query).json()["results"][0]["answers"]["total"]

    assert (answers(), answers(arm="control"), answers(classroom=treatment.pk)) == (3, 1, 2)
    assert (answers(lesson=4), answers(lesson=3, arm="control"), answers(until="2020-01-01")) == (2, 0, 0)
    assert FidelitySerializer(fidelity(study)).data == fidelity(study)


@pytest.mark.parametrize(
    "query", [{"arm": "x"}, {"study": "9" * 30}, {"since": "2026-13-01"}, {"lesson": "\0"}]
)
def test_a_bad_filter_is_named(api, query):
    response = api.get(URL, query)
    assert error_of(response) == (400, "invalid")
    assert list(response.json()["error"]["fields"]) == list(query)


def test_every_refusal_has_the_one_shape(api):
    assert error_of(api.post(URL)) == (405, "method_not_allowed")
    assert error_of(api.get(URL, headers={"Accept": "text/csv"})) == (406, "not_acceptable")
    assert error_of(api.post("/api/v1/nothing/")) == (404, "not_found")
    assert error_of(api.get(URL, {"page": 7})) == (404, "not_found")
    assert api.get(URL.rstrip("/")).url == URL


@pytest.mark.parametrize(
    ("refusal", "status", "code"),
    [
        (Refusal, 400, "refused"),
        (Forbidden, 403, "permission_denied"),
        (Conflict, 409, "conflict"),
        (NotNow, 409, "not_now"),
        (Throttled, 429, "throttled"),
    ],
)
def test_an_actions_refusal_keeps_its_status_and_sentence(refusal, status, code):
    response = handle_exception(refusal("No."), {})
    assert response.status_code == status
    assert response.data == {"error": {"code": code, "message": "No.", "fields": {}}}


def test_a_nested_error_is_given_by_its_path():
    response = handle_exception(ValidationError({"rows": [{}, {"skill": ["Unknown."]}]}), {})
    assert response.data["error"]["fields"] == {"rows.1.skill": ["Unknown."]}


def test_a_route_that_names_no_permission_is_closed(administrator):
    class Forgetful(APIView):
        def get(self, request):
            return Response()

    request = APIRequestFactory().get("/")
    force_authenticate(request, administrator)
    assert Forgetful.as_view()(request).status_code == 403


def test_the_schema_is_valid_and_has_no_warning(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "narrative_reason_rate" in (tmp_path / "schema.yaml").read_text(encoding="utf-8")
