import os
from contextlib import closing

import pytest

from core.processes.django_subprocess import DjangoSubprocess
from core.processes.subprocess_calls import SubprocessFailed


def test_a_second_process_has_its_parents_settings_and_not_later_edits(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("PUBLIC_URL=https://edited.school.test")
    monkeypatch.setenv("TUTORGATE_HOME", str(tmp_path))
    monkeypatch.delenv("TUTORGATE_IGNORE_ENV_FILES")
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tutorproject.settings")
    with closing(DjangoSubprocess(seconds=60)) as process:
        assert process.call(os.getenv, "TUTORGATE_HOME") == str(tmp_path)
        assert process.call(os.getenv, "PUBLIC_URL") == os.getenv("PUBLIC_URL")


def test_one_that_cannot_start_fails_like_one_that_crashed(tmp_path):
    process = DjangoSubprocess(seconds=60)
    process.command = [str(tmp_path / "missing")]
    with pytest.raises(SubprocessFailed):
        process.call(os.getpid)
