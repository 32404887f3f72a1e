import os
from pathlib import Path

import environ

from tutorproject.server.environment import load_environment


def test_relative_paths_mean_the_same_to_a_child_in_another_folder(tmp_path, monkeypatch):
    folder = (tmp_path / "학교 5+1 100%").resolve()
    (folder / "own" / "model").mkdir(parents=True)
    given = {
        "TUTORGATE_HOME": "home",
        "DATABASE_URL": "sqlite:///data/school.sqlite3",
        "READING_MODELS_FOLDER": "models",
        "SUPPORT_MODEL": "own/model",
        "RELEVANCE_MODEL": "on/the-hub",
    }
    monkeypatch.setattr(os, "environ", {**os.environ, **given})
    for start in (folder, tmp_path):
        monkeypatch.chdir(start)
        load_environment()

    database = environ.Env.db_url_config(os.environ["DATABASE_URL"])["NAME"]
    assert Path(database) == folder / "data" / "school.sqlite3"
    assert [os.environ[name] for name in list(given)[2:]] == [
        str(folder / "models"),
        str(folder / "own" / "model"),
        "on/the-hub",
    ]
