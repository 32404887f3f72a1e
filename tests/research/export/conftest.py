import csv
import io
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.people.actions.classrooms import create_classroom, ensure_learners, move_learner
from core.jobs import run_due
from research.consent.actions.decisions import record_consent
from research.export import archive
from research.export.archive import build_archive
from research.export.scope import Scope
from research.export.tables import TABLES


@pytest.fixture(autouse=True)
def _own_uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


@pytest.fixture
def room(study, teacher, lesson, model):
    """A classroom in a lesson. Team 1's only member consents; team 2 has a decliner."""
    classroom = create_classroom("5-1", teachers=[teacher], grace_seconds=0, study=study, team_count=3)
    ensure_learners(classroom, ["007", "mate", "DECLINER"])
    learners = {learner.code: learner for learner in classroom.learners.all()}
    willing, mixed, empty = classroom.teams.all()
    for code, team, status in [
        ("007", willing, "given"),
        ("mate", mixed, "given"),
        ("DECLINER", mixed, "declined"),
    ]:
        move_learner(learners[code], team, by=teacher)
        record_consent(learners[code], status, by=teacher)
    run = open_lesson(classroom, lesson, by=teacher)

    def submit(team, text, decision="pass", **options):
        prompt = submit_prompt(team, run, text)
        review_prompt(prompt, decision, by=teacher, **options)
        run_due()
        prompt.refresh_from_db()
        return prompt

    return SimpleNamespace(
        classroom=classroom,
        run=run,
        willing=willing,
        mixed=mixed,
        empty=empty,
        learner=learners["007"],
        decliner=learners["DECLINER"],
        tag=lesson.tags[0][0],
        submit=submit,
    )


@pytest.fixture
def read(study):
    """Every table's rows as dicts, without the cost of writing files."""

    def read_tables():
        scope = Scope(study)
        return {t.name: [dict(zip(t.header, row, strict=True)) for row in t.rows(scope)] for t in TABLES}

    return read_tables


@pytest.fixture
def export(study, tmp_path):
    def unpack():
        path, folder = tmp_path / "study.zip", tmp_path / "unpacked"
        build_archive(study, path)
        with ZipFile(path) as bundle:
            bundle.extractall(folder)

        def rows(name):
            return list(csv.DictReader(io.StringIO((folder / f"{name}.csv").read_text("utf-8-sig"))))

        return SimpleNamespace(path=path, folder=folder, rows=rows)

    return unpack


@pytest.fixture
def _few_tables(monkeypatch):
    """Writing every table three times is slow, and most tests need few."""
    kept = {"learners", "ratings", "final_codes", "summaries", "agreement"}
    monkeypatch.setattr(archive, "TABLES", [table for table in TABLES if table.name in kept])
