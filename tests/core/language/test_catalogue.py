from pathlib import Path

import pytest

from core.language import Model, Role

CACHE = Path("/cache")


@pytest.mark.parametrize(
    ("setting", "role", "name"),
    [
        ("owner/model", Role.SUPPORT, "owner/model@main"),
        ("owner/model@refs/pr/1", Role.RELEVANCE, "owner/model@refs/pr/1"),
        ("all-MiniLM-L6-v2", Role.EMBEDDING, "sentence-transformers/all-MiniLM-L6-v2@main"),
    ],
)
def test_a_hub_name_gets_a_folder_in_the_cache(setting, role, name):
    model = Model.named(setting, role, CACHE)
    assert (model.name, f"{model.repository}@{model.revision}", model.folder.parent) == (name, name, CACHE)


@pytest.mark.parametrize("setting", ["models/mine", "./absent", "/absent/model", "../up", "~/absent"])
def test_a_folder_is_never_looked_for_on_the_hub(setting, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models/mine").mkdir(parents=True)
    model = Model.named(setting, Role.SUPPORT, CACHE)
    assert (model.repository, model.folder) == ("", Path(setting).expanduser().resolve())


@pytest.mark.parametrize("role", Role)
def test_the_defaults_are_pinned_to_a_commit(role):
    assert len(bytes.fromhex(Model.named("", role, CACHE).revision)) == 20
