from classroom.integrations.models import StoredReply
from classroom.models import School
from classroom.people.actions.classrooms import create_classroom


def test_learners_are_added_by_code_and_moved_but_never_named(api, classroom, team, teacher):
    def add(*codes):
        learners = [{"code": code} for code in codes]
        return api.post("/api/v1/rosters/", {"classroom": classroom.pk, "learners": learners})

    def move(learner, team):
        return api.post(f"/api/v1/learners/{learner['id']}/move/", {"team": team.pk})

    (first,) = add("007").json()["learners"]
    assert move(first, team).json()["team"] == team.pk
    again = add("007", "S02", "S02").json()["learners"]
    assert [(each["code"], each["team_number"]) for each in again] == [("007", 1), ("S02", None)]
    assert api.get("/api/v1/learners/", {"team": team.pk}).json()["count"] == 1
    assert move(first, create_classroom("5-2", teachers=[teacher]).teams.first()).status_code == 400
    assert add("S03", "김민준").status_code == 400
    assert classroom.learners.count() == 2


def test_a_rosters_errors_name_their_row_and_a_team_is_never_ignored(api, classroom):
    def refused_fields(line):
        body = {"classroom": classroom.pk, "learners": [{"code": "S01"}, line]}
        return list(api.post("/api/v1/rosters/", body).json()["error"]["fields"])

    assert refused_fields({"code": "a!b"}) == ["learners.1"]
    assert refused_fields({"code": "S02", "team": 2}) == ["learners.1.team"]
    assert not classroom.learners.exists()


def test_the_schools_listed_are_those_that_can_take_a_new_classroom(api_for, teacher):
    teacher.school, other = (School.objects.create(name=name) for name in ("Near", "Far"))
    teacher.save()
    api = api_for(teacher)
    (school,) = api.get("/api/v1/schools/").json()["results"]
    assert school["name"] == "Near"
    assert api.post("/api/v1/classrooms/", {"name": "6-1", "school": school["id"]}).status_code == 201
    assert api.get(f"/api/v1/schools/{other.pk}/").status_code == 404


def test_a_cards_secret_needs_the_write_scope_and_is_never_kept(api, api_for, client, teacher, team):
    path = f"/api/v1/teams/{team.pk}/"
    assert api_for(teacher, "classrooms:read").post(f"{path}reveal-card/").status_code == 403
    old = api.post(f"{path}reveal-card/", headers={"Idempotency-Key": "a"}).json()
    assert not StoredReply.objects.exists()
    assert api.post(f"{path}reissue-card/").json() == api.get(path).json()
    new = api.post(f"{path}reveal-card/").json()

    client.get(old["url"])
    assert client.get("/team/").status_code == 302
    client.get(new["url"])
    assert client.get("/team/").status_code == 200
