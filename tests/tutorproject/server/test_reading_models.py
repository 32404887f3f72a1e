"""Getting the reading models, and what people are told meanwhile."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from core.language import Model, Role, notes
from core.language.notes import Note, Trouble
from tests.cluster import Cluster
from tests.server import Server, run_command
from tests.waiting import until
from tutorproject.doctor.reading import reading_models as finding
from tutorproject.server import reading_models as fetching

ON = {"READING_MODELS": "on"}


def doctor(home, **variables):
    return json.loads(run_command(home, "doctor", "--json", **variables).stdout)["checks"]["reading_models"]


def test_a_folder_made_on_one_computer_serves_another_with_no_internet(hub, tmp_path):
    cache, stick, copy = (tmp_path / name for name in ("cache", "stick", "copy"))
    made = run_command(tmp_path, "fetch_models", "--to", stick, READING_MODELS_FOLDER=str(cache), **ON)
    assert made.returncode == 0, made.stderr
    assert [line.partition(f": {stick}")[0] for line in made.stdout.splitlines()] == list(Role)
    assert "100%" in made.stderr
    assert not cache.exists()
    assert not any(path.is_symlink() for path in stick.rglob("*"))  # A stick's file system has none.

    hub.is_down = True
    shutil.move(stick, copy)
    assert doctor(tmp_path, READING_MODELS_FOLDER=str(copy), **ON)["status"] == "ok"


def test_settings_choose_other_models_and_a_providers_is_not_fetched(hub, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "config.json").touch()
    own = ["screening", "safety", "relevance"]
    chosen = {"SUPPORT_MODEL": "owner/model@v2"} | {
        f"{role.upper()}_MODEL": str(tmp_path / "mine") for role in own
    }
    provider = {"EMBEDDINGS": "provider", "EMBEDDING_MODEL": "embedder"}
    made = run_command(tmp_path, "fetch_models", READING_MODELS_FOLDER="cache", **chosen, **provider, **ON)
    assert made.stdout.splitlines() == [
        *(f"{role}: {tmp_path / 'mine'}" for role in own),
        f"support: {tmp_path / 'cache' / 'owner--model@v2'}",
    ]
    assert hub.starts_of_the_weights() == [0]


def test_fetching_with_the_models_off_is_refused(hub):
    with pytest.raises(CommandError, match="switched off"):
        call_command("fetch_models")
    assert finding().status == "off"


def test_fetching_offline_is_refused_in_one_sentence_with_the_remedy(hub, unfetched_models):
    hub.is_down = True
    with pytest.raises(CommandError, match=r"cannot be reached.*fetch_models --to FOLDER") as refused:
        call_command("fetch_models")
    assert ". " not in str(refused.value)


def test_serve_answers_while_it_fetches(hub, empty_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    variables = {"READING_MODELS_FOLDER": str(folder), **ON}
    hub.flowing.clear()
    with Server(empty_home, **variables) as server, server.browser() as browser:
        until(hub.starts_of_the_weights)
        assert browser.get("/health/ready").status_code == 200
        hub.flowing.set()
        until(lambda: all(Model.named("", role, folder).is_present for role in Role))
    # The hub's weights are no real model, so the reading process may have failed to load them by now.
    loggers = {
        json.loads(line)["logger"] for line in server.log.read_text().splitlines() if "Traceback" in line
    }
    assert loggers <= {"core.language.process"}


def test_a_worker_fetches_them_for_itself(hub, redis_url, database_url, tmp_path):
    variables = {"READING_MODELS_FOLDER": str(tmp_path / "models"), **ON}
    with Cluster(tmp_path, database_url, redis_url, **variables) as cluster:
        assert cluster.command("migrate").returncode == 0
        cluster.worker("tracing")
        until(lambda: len(hub.starts_of_the_weights()) == 3)


def test_the_server_tries_again_and_one_failure_does_not_hold_up_the_rest(
    committing_db, hub, unfetched_models, monkeypatch
):
    monkeypatch.setattr(fetching, "FIRST_RETRY_SECONDS", 0.01)
    hub.unknown = {unfetched_models[Role.RELEVANCE].repository}
    with ThreadPoolExecutor() as pool:
        done = pool.submit(fetching.keep_fetching, unfetched_models)
        try:
            until(lambda: unfetched_models.missing() == [Role.RELEVANCE])
            until(lambda: "RELEVANCE_MODEL" in finding().fix)
        finally:
            hub.unknown = set()
        done.result()
    assert finding().status == "ok"


def test_home_shows_progress_then_trouble_and_only_administrators_get_the_remedy(
    unfetched_models, client_for, teacher, administrator
):
    def homes():
        return [client_for(user).get("/admin/").text for user in (administrator, teacher)]

    notes.write(unfetched_models, Role.EMBEDDING, Note(done=45, total=100))
    assert all("4 of 5, 45% done. For now, screening misses" in page for page in homes())

    notes.write(unfetched_models, Role.EMBEDDING, Note(done=45, total=100, written_at=0))
    assert all("have not been downloaded yet" in page for page in homes())

    notes.write(unfetched_models, Role.RELEVANCE, Note(Trouble.OFFLINE))
    assert all("cannot be reached" in page for page in homes())
    assert ["READING_MODELS_FOLDER" in page for page in homes()] == [True, False]

    call_command("fetch_models")
    assert not any("reading models" in page for page in homes())


def test_the_doctor_fails_on_what_will_not_mend_itself(unfetched_models, settings, tmp_path):
    call_command("fetch_models")
    notes.write(unfetched_models, Role.EMBEDDING, Note(Trouble.CANNOT_RUN))
    assert (finding().status, "search is less accurate" in finding().summary) == ("failed", True)
    notes.write(unfetched_models, Role.EMBEDDING, Note(Trouble.CANNOT_RUN, written_at=0))
    assert finding().status == "ok"

    mistyped = {Role.SUPPORT: Model.named(str(tmp_path / "typo"), Role.SUPPORT, tmp_path)}
    settings.READING_MODELS = replace(unfetched_models, models={**unfetched_models.models, **mistyped})
    assert (finding().status, "SUPPORT_MODEL" in finding().fix) == ("failed", True)
