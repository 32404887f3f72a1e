from classroom.actions.people import create_classroom
from classroom.integrations.models import StoredReply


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
