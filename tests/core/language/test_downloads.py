from concurrent.futures import ThreadPoolExecutor

import pytest

from core.language import Model, Role
from core.language.downloads import FetchFailed, download
from core.language.notes import Trouble
from tests.hub_server import FILES, WEIGHTS
from tests.waiting import until


@pytest.fixture
def wanted(hub, tmp_path):
    return Model.named("owner/model", Role.SUPPORT, tmp_path / "cache")


def fetched(model):
    download(model, lambda done, total: None)
    files = (path for path in model.folder.rglob("*") if path.is_file())
    return {path.relative_to(model.folder).as_posix(): path.read_bytes() for path in files}


def trouble_with(model):
    with pytest.raises(FetchFailed) as raised:
        fetched(model)
    assert not model.is_present
    return raised.value.trouble


def test_only_the_needed_files_come_and_only_once(hub, wanted):
    needed = {**FILES, "1_Pooling/config.json": b"{}"}
    extras = [
        "pytorch_model.bin",
        "modeling.py",
        "onnx/model.safetensors",
        "spm.model",
        "model-/../x.safetensors",
    ]
    hub.files = needed | dict.fromkeys(extras, b"x")
    assert fetched(wanted) == needed
    hub.is_down = True
    assert fetched(wanted) == needed


def test_the_hub_is_told_nothing_about_this_computer(hub, wanted, monkeypatch, tmp_path):
    (tmp_path / "token").write_text("hf_saved_for_other_work")
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tmp_path / "token"))
    fetched(wanted)
    assert not any("Authorization" in sent or "torch" in sent["User-Agent"] for sent in hub.headers_seen)


def test_a_broken_connection_is_taken_up_where_it_stopped(hub, wanted):
    hub.breaks = [1000, 2000]
    assert fetched(wanted) == FILES
    assert hub.starts_of_the_weights() == [0, 1000, 3000]


@pytest.mark.parametrize(("ignores_ranges", "start"), [(False, 1000), (True, 0)])
def test_half_a_download_is_no_model_and_is_resumed_later(hub, wanted, ignores_ranges, start):
    hub.breaks = [1000, 0]
    assert trouble_with(wanted) == Trouble.OFFLINE
    hub.ignores_ranges = ignores_ranges
    assert fetched(wanted) == FILES
    assert hub.starts_of_the_weights()[-1] == start


def test_damaged_bytes_are_thrown_away(hub, wanted):
    hub.files["config.json"] = hub.files["tokenizer.json"] = b"  "  # The same when reversed.
    hub.damages = True
    assert trouble_with(wanted) == Trouble.DAMAGED
    hub.damages = False
    assert fetched(wanted)["model.safetensors"] == WEIGHTS


def test_two_at_once_make_one_download(hub, wanted):
    hub.flowing.clear()
    with ThreadPoolExecutor() as pool:
        both = [pool.submit(fetched, wanted) for _ in range(2)]
        until(hub.starts_of_the_weights)
        hub.flowing.set()
    assert [each.result() for each in both] == [FILES, FILES]
    assert hub.starts_of_the_weights() == [0]


@pytest.mark.parametrize(
    ("fault", "value", "trouble"),
    [
        ("is_down", True, Trouble.OFFLINE),
        ("asks_to_sign_in", True, Trouble.OFFLINE),
        ("unknown", {"owner/model"}, Trouble.REFUSED),
        ("files", {"config.json": b"{}", "pytorch_model.bin": b"a pickle"}, Trouble.NO_SAFETENSORS),
    ],
)
def test_each_fault_has_its_name(hub, wanted, fault, value, trouble):
    setattr(hub, fault, value)
    assert trouble_with(wanted) == trouble
    assert hub.transfers == []


def test_a_cache_that_cannot_be_made_and_a_folder_that_is_not_there(hub, wanted, tmp_path):
    (tmp_path / "cache").touch()
    assert trouble_with(wanted) == Trouble.DISK
    assert trouble_with(Model.named(str(tmp_path / "mine"), Role.SUPPORT, tmp_path)) == Trouble.NO_FOLDER
    assert hub.headers_seen == []
