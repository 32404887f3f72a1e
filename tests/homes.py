"""Data folders made once for the whole run, since migrating and seeding take longer than most tests."""

import os
import shutil
from zipfile import ZipFile, is_zipfile

import pytest
from filelock import FileLock

from tests.server import run_command

# The demo asks for feedback only when it has no model, and the browser tests' server has one.
SEED_DEMO = """
from tutorproject.demo import seed_once, study
seed_once()
Job.objects.filter(name="agents.write_feedback").delete()
Feedback.objects.all().delete()
study.seed_study_once()
"""


@pytest.fixture(scope="session")
def _originals(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def made_once(home, command, start_from=None):
    with FileLock(f"{home}.lock"):
        if not home.exists():
            draft = home.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(start_from, draft) if start_from else draft.mkdir()
            result = run_command(draft, *command)
            assert result.returncode == 0, result.stderr
            draft.rename(home)
    return home


@pytest.fixture(scope="session")
def _migrated(_originals):
    return made_once(_originals / "migrated-home", ["migrate"])


@pytest.fixture
def empty_home(_migrated, tmp_path):
    """`tmp_path`, as a migrated data folder with nobody in it."""
    return shutil.copytree(_migrated, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def _demo(_originals, _migrated):
    return made_once(_originals / "demo-home", ["shell", "--command", SEED_DEMO], start_from=_migrated)


@pytest.fixture
def demo_home(_demo, tmp_path):
    """`tmp_path`, as the data folder of the simulated school."""
    return shutil.copytree(_demo, tmp_path, dirs_exist_ok=True)


def files_holding(marker, folder):
    def holds(path):
        if is_zipfile(path):
            with ZipFile(path) as archive:
                return any(marker.encode() in archive.read(name) for name in archive.namelist())
        return marker.encode() in path.read_bytes()

    return sorted(
        str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file() and holds(path)
    )
