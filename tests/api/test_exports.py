import hashlib

from classroom.models import Study
from classroom.people.actions.classrooms import create_classroom, ensure_learners
from core.jobs import run_due
from research.consent.actions.decisions import record_consent

API = "/api/v1"


def test_a_researcher_exports_and_downloads_until_consent_is_withdrawn(
    api, api_for, teacher, outsider, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    study = Study.objects.create(name="Returning prompts")
    study.researchers.add(outsider)
    classroom = create_classroom("5-1", teachers=[teacher], study=study)
    ensure_learners(classroom, ["007"])
    learner, researcher = classroom.learners.get(), api_for(outsider)
    record_consent(learner, "given", by=teacher)
    assert researcher.get(f"{API}/studies/{study.pk}/").json()["classrooms"][0]["name"] == "5-1"

    first, again = (researcher.post(f"{API}/exports/", {"study": study.pk}).json() for _ in "12")
    url = first["result"]
    assert (again["result"], again["status"]) == (url, "queued")
    assert researcher.get(f"{url}download/").status_code == 409
    run_due()
    assert researcher.head(f"{url}download/").status_code == 405
    data = researcher.get(f"{url}download/", headers={"Accept": "application/zip"}).getvalue()
    export = researcher.get(url).json()
    assert export["sha256"] == hashlib.sha256(data).hexdigest()
    assert [each["user"] for each in export["downloads"]] == ["outsider"]

    # Teaching one of its classrooms opens nothing.
    assert api.get(f"{API}/studies/").json()["count"] == api.get(f"{API}/exports/").json()["count"] == 0
    assert api.get(export["download"]).status_code == 404
    assert api.post(f"{API}/exports/", {"study": study.pk}).status_code == 400

    record_consent(learner, "withdrawn", by=teacher)
    assert researcher.get(url).json()["status"] == "discarded"
    assert researcher.get(export["download"]).status_code == 409
