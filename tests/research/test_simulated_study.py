"""Four classrooms, twice: with planted faults and without. Dashboard, API and export must show just those."""

import csv
import io
from zipfile import ZipFile

import pytest
from django.urls import reverse

from classroom.events import first_broken_link
from classroom.models import Event
from core.jobs import run_due
from research.consent.actions.erasure import withdraw_learner
from research.export.archive import build_archive
from tests.model_server import RETURNED_MODEL
from tests.research.simulation import ACCURACY, ASKS_BACK, Simulation, reply_from

ARMS = {"T1": "treatment", "T2": "treatment", "C1": "control", "C2": "control"}
OTHER_MODEL = "loopback-2026-06"
WITHDRAWN_WORDS = "우리 조는 시금치를 제일 많이 남겨. 줄일 방법 알려 줘."
ENGLISH = {"Accept-Language": "en"}

# Each check that the faults must trip, and the classroom, lesson and team of every row to blame.
PLANTED = {
    "model_asked_back_rate_as_shown": {("C1", 4, 2)},
    "model_asked_back_rate": {("T1", 3, 1), ("C1", 4, 2)},
    "refused_attempts": {("T2", 4, 1)},
    "models_used": {("C2", 4, 2)},
}


class Observed:
    """What a researcher can see of the study."""

    def __init__(self, study, client, folder):
        self.study, self.client = study, client
        self.dashboard = client.get(reverse("fidelity:home", args=[study.pk]), headers=ENGLISH)
        self.home = client.get("/admin/", headers=ENGLISH).text
        [self.api] = client.get("/api/v1/fidelity/").json()["results"]
        build_archive(study, folder / "study.zip")
        with ZipFile(folder / "study.zip") as archive:
            texts = [name for name in archive.namelist() if name.endswith((".csv", ".md", ".json"))]
            self.files = {name: archive.read(name).decode("utf-8-sig") for name in texts}

    def blamed(self):
        pages = {
            key: self.client.get(reverse("fidelity:rows", args=[self.study.pk, key]))
            for key in self.api["status"]
        }
        records = {key: [row.record for row in page.context["rows"]] for key, page in pages.items()}
        return {
            key: {(each.classroom.name, each.run.lesson.number, each.team) for each in found}
            for key, found in records.items()
            if found
        }

    def table(self, name, **cells):
        rows = csv.DictReader(io.StringIO(self.files[f"csv/{name}.csv"]))
        return [row for row in rows if cells.items() <= row.items()]

    def places(self, name, **cells):
        return {(row["classroom"], int(row["lesson"]), int(row["team"])) for row in self.table(name, **cells)}


@pytest.fixture
def play(study, teacher, researcher, model, client_for, tmp_path):
    simulation = Simulation(study, teacher)

    def attempt_an_edit(run, team):
        prompt = simulation.submit(run, team)
        url = reverse("desk:review", args=[run.classroom_id, prompt.pk])
        assert (
            client_for(teacher).post(url, {"decision": "pass", "edited_prompt": "Better"}).status_code == 403
        )
        assert client_for(teacher).post(url, {"decision": "block"}).status_code == 302

    def plant(place, run):
        if place == ("T1", 3, 1):
            model.will_reply(ASKS_BACK)
        elif place == ("C1", 4, 2):
            model.will_reply(ASKS_BACK)
            model.will_reply(ASKS_BACK)
        elif place == ("C2", 4, 2):
            model.will_reply(raw=reply_from(OTHER_MODEL))
        elif place == ("T2", 4, 1):
            attempt_an_edit(run, 1)

    def rehearse_badly(classroom):
        run = simulation.open(classroom)
        attempt_an_edit(run, 1)
        simulation.send_back(run, reason=ACCURACY)
        model.will_reply(ASKS_BACK)
        model.will_reply(raw=reply_from("rehearsal-model"))
        simulation.let_through(run)

    def play(*, with_faults):
        classrooms = {name: simulation.enrol(name, arm) for name, arm in ARMS.items()}
        rehearsal = simulation.enrol("Dry run", is_rehearsal=True)
        simulation.freeze(3, 4)
        if with_faults:
            rehearse_badly(rehearsal)
        for lesson in (3, 4):
            for name, classroom in classrooms.items():
                run = simulation.open(classroom, lesson)
                for team in (1, 2):
                    if classroom.allows_returns:
                        simulation.send_back(run, team)
                    if with_faults:
                        plant((name, lesson, team), run)
                    words = {"text": WITHDRAWN_WORDS} if (name, team) == ("T2", 2) else {}
                    simulation.let_through(run, team, **words)
                simulation.close(classroom)
        if with_faults:
            withdraw_learner(classrooms["T2"].teams.get(number=2).memberships.first().learner, by=researcher)
            run_due()
        return Observed(study, client_for(researcher), tmp_path)

    return play


def test_planted_faults_show_everywhere_and_nothing_else_does(play, study):
    seen = play(with_faults=True)

    assert [reading.check.key for reading in seen.dashboard.context["missed"]] == list(PLANTED)
    assert "4 measures are not as expected." in seen.dashboard.text
    assert "Rehearsals are left out: Dry run." in seen.dashboard.text
    assert seen.blamed() == PLANTED
    assert "missed its fidelity targets" in seen.home

    assert seen.api["misses"] == list(PLANTED)
    assert (seen.api["model_asked_back_rate"], seen.api["model_asked_back_rate_as_shown"]) == (2 / 16, 1 / 16)
    assert (seen.api["narrative_reason_rate"], seen.api["advice_rate"]) == (1, 0)
    assert seen.api["answers"] == {"total": 16, "checked": 16, "unchecked": 0, "retry_fixed": 1}
    assert seen.api["invariant_violations"] == {"refused_attempts": 1, "mismatches": 0}
    assert seen.api["models_used"] == {RETURNED_MODEL: 17, OTHER_MODEL: 1}
    assert list(seen.api["system_prompt_hashes"].values()) == [18]
    assert {part["name"]: part["misses"] for part in seen.api["by_classroom"]} == {
        name: [key for key, places in PLANTED.items() if any(name in place for place in places)]
        for name in ARMS
    }

    assert seen.places("answers", asked_back="1") == PLANTED["model_asked_back_rate"]
    assert seen.places("answers", retry_fixed="1") == {("T1", 3, 1)}
    assert seen.places("answers", shown_asked_back="1") == PLANTED["model_asked_back_rate_as_shown"]
    assert seen.places("events", kind="FIDELITY_ALERT_MODEL_ASKED_BACK") == {("C1", 4, 2)}
    assert seen.places("events", kind="INVARIANT_VIOLATION") == PLANTED["refused_attempts"]
    assert seen.places("model_calls", returned_model=OTHER_MODEL) == PLANTED["models_used"]
    [total] = seen.table("fidelity", unit="study")
    assert (float(total["model_asked_back_rate"]), total["refused_edits"], total["mismatches"]) == (
        0.125,
        "1",
        "0",
    )
    assert seen.files["methods.md"].count("**Missed:") == len(PLANTED)

    # The withdrawal takes one learner and her team's words, and breaks neither a count nor the chain.
    assert len(seen.table("learners")) == 15
    assert seen.places("prompts", text="") == {("T2", 3, 2), ("T2", 4, 2)}
    assert not any(WITHDRAWN_WORDS in text for text in seen.files.values())
    assert not any(map(first_broken_link, study.classrooms.all()))

    # The rehearsal is kept, and is in no table.
    assert Event.objects.filter(classroom__name="Dry run", kind="INVARIANT_VIOLATION").exists()
    tables = "".join(text for name, text in seen.files.items() if name.startswith("csv/"))
    assert "Dry run" not in tables
    assert "rehearsal-model" not in tables


def test_the_clean_twin_shows_no_fault(play):
    seen = play(with_faults=False)

    assert "Everything that could be measured is as expected." in seen.dashboard.text
    assert seen.blamed() == {}
    assert "fidelity targets" not in seen.home
    assert set(seen.api["status"].values()) == {"met"}
    assert [part["returns_per_submission"] for part in seen.api["by_arm"]] == [1, 0]

    assert {row["misses"] for row in seen.table("fidelity")} == {""}
    assert len(seen.table("answers", asked_back="0", gave_advice="0")) == 16
    assert "**Missed:" not in seen.files["methods.md"]
    assert "Too few classrooms to test" in seen.files["methods.md"]
    assert len(seen.table("learners")) == 16
    assert seen.places("prompts", text=WITHDRAWN_WORDS) == {("T2", 3, 2), ("T2", 4, 2)}
