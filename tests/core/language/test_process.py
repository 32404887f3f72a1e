import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import psutil
import pytest

from core.language import Cause, Model, Reader, ReadingModels, Role, Unavailable, client, reader, wire
from tests.waiting import until

SCRIPTED = [sys.executable, "-m", "tests.core.language.scripted_process"]
ANOTHER_CLIENT = f"""
import pickle, sys
from core.language import Reader, client
from core.processes.priority import lower_priority

client.COMMAND = {SCRIPTED!r}
lower_priority()
reader = Reader(pickle.loads(bytes.fromhex(sys.argv[1])))
answered_by = int(reader.embed(["text"])[0, 1])
print(answered_by, *{{"torch", "huggingface_hub", "django"}} & set(sys.modules), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def models(tmp_path, settings, monkeypatch):
    monkeypatch.setattr(client, "COMMAND", SCRIPTED)
    monkeypatch.setenv("STAGE", str(tmp_path))
    (tmp_path / "config.json").touch()
    everything = dict.fromkeys(Role, Model("scripted", tmp_path))
    models = ReadingModels(everything, "secret", settings.READING_MODELS.socket_folder)
    yield models
    client.stop(models)


@pytest.fixture
def journal(tmp_path):
    return lambda kind: (
        (tmp_path / kind).read_text("utf-8").splitlines() if (tmp_path / kind).exists() else []
    )


@pytest.fixture
def other_client(models):
    """Starts a process that embeds one text, prints who answered, and stays."""
    started = []

    def start():
        command = [sys.executable, "-c", ANOTHER_CLIENT, pickle.dumps(models).hex()]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def serving(models):
    return psutil.Process(int(Reader(models).embed(["who"])[0, 1]))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def cause_of(call, *arguments):
    with pytest.raises(Unavailable) as raised:
        call(*arguments)
    return raised.value.cause


def test_a_model_that_is_off_or_missing_is_refused_without_a_process(models, tmp_path):
    chosen = {Role.SUPPORT: Model("off"), Role.RELEVANCE: Model("missing", tmp_path / "nothing")}
    asking = Reader(models := replace(models, models={**models.models, **chosen}))
    assert [role for role in Role if asking.has(role)] == [Role.SCREENING, Role.SAFETY, Role.EMBEDDING]
    assert cause_of(asking.support, [("a", "b")]) == Cause.OFF
    assert cause_of(asking.relevance, "a", ["b"]) == Cause.MISSING
    assert not models.meeting_place.exists()


def test_results_keep_the_order_of_the_items_and_only_the_needed_model_loads(models, journal):
    lengths = [3, 900, 0, 40, 500, 41, 3, 2000]
    assert Reader(models).embed(["가" * length for length in lengths])[:, 0].tolist() == lengths
    assert journal("loaded") == ["embedding"]


def test_clients_that_start_together_share_one_process_and_load_no_torch(models, other_client, journal):
    others = [other_client() for _ in range(3)]
    own = serving(models).pid
    assert [other.stdout.readline().split() for other in others] == [[str(own)]] * 3
    assert journal("loaded") == ["embedding"]


def test_another_school_has_its_own_process_and_cannot_use_ours(models):
    ours, theirs = serving(models), replace(models, secret="another")
    assert serving(theirs) != ours
    client.stop(theirs)
    with pytest.raises(AuthenticationError):
        Client(wire.address(models.meeting_place), authkey=theirs.authkey)
    assert serving(models) == ours


def test_thirty_questions_are_answered_in_order_and_before_indexing(models, journal, tmp_path):
    indexing = Reader(models, background=True)
    questions = {f"question {number}": Reader(models) for number in range(30)}
    with ThreadPoolExecutor(32) as pool:
        replies = [pool.submit(indexing.embed, ["hold"])]
        until(lambda: journal("read"))
        replies.append(pool.submit(indexing.embed, ["a page"]))
        until(lambda: "a page" in journal("queued"))
        replies += [pool.submit(questions[text].embed, [text]) for text in reversed(questions)]
        until(lambda: len(journal("queued")) == 32)
        (tmp_path / "release").touch()
    assert all(reply.result().shape == (1, 2) for reply in replies)
    assert journal("read") == ["hold", *questions, "a page"]


def test_warming_up_loads_what_a_question_needs(models, journal):
    Reader(models).warm_up()
    until(
        lambda: len(journal("read")) == 4 and not any(lock.locked() for lock in reader._warming_up.values())
    )
    assert journal("loaded") == ["screening", "safety", "embedding", "relevance"]


def test_screening_overtakes_earlier_questions(models, journal, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        pool.submit(Reader(models).embed, ["hold"])
        until(lambda: journal("read") == ["hold"])
        pool.submit(Reader(models).embed, ["a question"])
        until(lambda: len(journal("queued")) == 2)
        pool.submit(Reader(models).explicitness, ["a prompt"])
        until(lambda: len(journal("queued")) == 3)
        (tmp_path / "release").touch()
    assert journal("read") == ["hold", "a prompt", "a question"]


def test_a_caller_that_cannot_wait_leaves_the_process_alone(models, tmp_path):
    first = serving(models)
    assert cause_of(Reader(models, patience=0.1).embed, ["hold"]) == Cause.BUSY
    (tmp_path / "release").touch()
    assert serving(models) == first


def test_an_idle_process_exits_and_the_next_request_starts_another(models):
    models = replace(models, idle_seconds=1)
    first = serving(models)
    until(lambda: has_ended(first))
    assert serving(models) != first


def test_the_process_has_full_priority_and_dies_with_whoever_started_it(models, other_client):
    starter = other_client()
    process = psutil.Process(int(starter.stdout.readline()))
    if sys.platform == "linux":
        assert process.nice() == psutil.Process().nice()
    starter.kill()
    until(lambda: has_ended(process))


def test_a_crash_is_retried_once(models, journal):
    assert Reader(models).embed(["crash once"])[0, 0] == len("crash once")
    assert cause_of(Reader(models).embed, ["crash"]) == Cause.FAILED
    assert journal("read") == ["crash once", "crash once", "crash", "crash"]


def test_a_process_that_cannot_start_fails_the_request(models, monkeypatch, caplog):
    monkeypatch.setattr(client, "COMMAND", [sys.executable, "-c", "input(); import not_installed"])
    assert cause_of(Reader(models).embed, ["text"]) == Cause.FAILED
    assert "could not start" in caplog.text


def test_a_frozen_process_is_given_up_and_ended(models, monkeypatch):
    process = serving(models)
    process.suspend()
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.2)
    assert cause_of(Reader(models).embed, ["text"]) == Cause.FAILED
    assert has_ended(process)


def test_a_stuck_network_ends_its_process(models, monkeypatch, journal):
    monkeypatch.setenv("STUCK_SECONDS", "0.3")
    assert cause_of(Reader(models).embed, ["hold"]) == Cause.FAILED
    assert journal("read") == ["hold", "hold"]


def test_a_model_that_cannot_load_is_left_alone_for_a_while(models, journal, tmp_path, monkeypatch):
    (tmp_path / "broken").touch()
    assert [cause_of(Reader(models).embed, ["text"]) for _ in range(3)] == [Cause.FAILED] * 3
    assert journal("loaded") == ["embedding"]

    (tmp_path / "broken").unlink()
    with monkeypatch.context() as later:
        later.setattr(reader, "REST_SECONDS", 0)
        assert Reader(models).embed(["text"])[0, 0] == 4
    assert Reader(models).embed(["text"])[0, 0] == 4


def test_a_failed_request_costs_only_itself_and_is_not_quoted_in_the_log(models, capfd):
    process = serving(models)
    assert cause_of(Reader(models).embed, ["My name is Minji and I fail"]) == Cause.FAILED
    assert serving(models) == process
    log = capfd.readouterr().err
    assert "ValueError" in log
    assert "Minji" not in log
