import codecs
import hashlib
import io
import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime

import openpyxl
import pyreadstat
import pytest
from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from agents.models import ModelCall
from research.export.columns import Column, Type
from research.export.formats import spss, xlsx
from research.export.formats.markdown import grid, verbatim
from research.export.tables import TABLES
from research.export.tables.base import Table
from research.protocol.actions import allocate_by_hand, draft_lessons, draft_model, freeze
from tests.research.simulation import ACCURACY, Simulation

FORMULA = '=HYPERLINK("x") 급식 포스터'


def read_sav(path):
    return pyreadstat.read_sav(path, output_format="dict")


def test_every_format_holds_the_same_tables_with_their_labels(room, export, model):
    long_answer = "남김없이 먹어요. " * 200 + "끝."
    model.will_reply(long_answer)
    prompt = room.submit(room.willing, FORMULA)

    exported = export()

    folder = exported.folder
    book = CalamineWorkbook.from_path(folder / "study.xlsx")
    described = {(row["table"], row["column"]): row for row in exported.rows("dictionary/columns")}
    for table in TABLES:
        rows = exported.rows(f"csv/{table.name}")
        header, *sheet = book.get_sheet_by_name(table.name, load_merged_cells=False).to_python()
        data, meta = read_sav(folder / "spss" / f"{table.name}.sav")
        assert header == meta.column_names == table.header
        assert len(rows) == len(sheet) == len(data["study"])
        for name, label in meta.column_names_to_labels.items():
            entry = described[table.name, name]
            assert label == f"{entry['label_en']} / {entry['label_ko']}"
            assert not (entry["note"] and any(row[name] for row in rows))

    assert (folder / "csv/prompts.csv").read_bytes().startswith(codecs.BOM_UTF8)
    [row] = exported.rows("csv/prompts")
    assert row["text"] == f"'{FORMULA}"
    assert abs(datetime.fromisoformat(row["time"]) - prompt.created_at).total_seconds() < 0.001
    assert exported.rows("csv/learners")[0]["learner"] == "007"

    data, meta = read_sav(folder / "spss/answers.sav")
    assert data["text"] == [long_answer]
    assert meta.variable_value_labels["arm"] == {1: "Treatment / 처치", 2: "Control / 통제"}
    assert (data["arm"], data["asked_back"], data["hidden_at"]) == ([1], [0], [None])
    assert data["date"] == [room.classroom.today()]
    assert abs(data["time"][0].replace(tzinfo=UTC) - prompt.answer.created_at).total_seconds() < 1

    listed = dict(line.split("  ")[::-1] for line in (folder / "SHA256SUMS").read_text().splitlines())
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != "SHA256SUMS"]
    assert listed == {
        f.relative_to(folder).as_posix(): hashlib.sha256(f.read_bytes()).hexdigest() for f in files
    }


@pytest.mark.usefixtures("_few_tables")
def test_the_methods_appendix_has_the_exact_prompt_and_every_change(room, export, study, researcher, model):
    draft_model(study, provider="openai", model_id="loopback")
    draft_lessons(study, [room.run.lesson])
    freeze(study, by=researcher)
    draft_model(study, provider="openai", model_id="loopback", temperature=0.25)
    freeze(study, by=researcher, reason="Answers varied | too much")
    model.will_reply("몇 학년인지 알려 주세요.")
    room.submit(room.willing, "포스터를 만들어 줘")
    with suppress(CommandError):  # The loopback model does not pass.
        call_command("verify_model", study=study.name, stdout=io.StringIO(), stderr=io.StringIO())

    folder = export().folder

    methods = (folder / "methods.md").read_text()
    [report] = folder.glob("model_checks/*.json")
    assert json.loads(report.read_text())["probes"]

    retry = ModelCall.objects.exclude(retry_instruction="").get()
    for expected in [
        verbatim(retry.system_prompt.text),
        verbatim(retry.retry_instruction),
        "| loopback | loopback-2026-01 | 0.250 | 2 |",
        r"Answers varied \| too much",
        "| treatment | 2 | 1 | 0 | 0 |",
        "100% (1 / 1)",
        f"| model_checks/{report.name} |",
        "Too few classrooms to test",
        room.classroom.events.latest("serial").hash,
    ]:
        assert expected in methods


@pytest.mark.usefixtures("_few_tables")
def test_the_methods_appendix_owns_up_to_what_the_totals_hide(export, study, teacher):
    simulation = Simulation(study, teacher)
    faithful = simulation.enrol("T1")
    allocate_by_hand(study, {faithful: "treatment"}, by=None)
    early = simulation.open(faithful)
    simulation.freeze(3)
    careless, latecomer = simulation.enrol("T2"), simulation.enrol("T3")
    allocate_by_hand(study, {careless: "treatment"}, by=None)
    for _ in range(4):
        simulation.send_back(early)
    simulation.send_back(simulation.open(careless), reason=ACCURACY)

    methods = (export().folder / "methods.md").read_text()

    assert "Lessons opened before the protocol was frozen: 1." in methods
    assert f"in no allocation: classroom ids {latecomer.pk}." in methods
    assert "Met overall, but missed in T2: Narrative reasons." in methods


def test_a_study_with_nothing_in_it_still_exports(export):
    exported = export()

    assert exported.rows("csv/prompts") == []
    assert exported.rows("csv/fidelity")[0]["model_asked_back_rate"] == ""


def test_names_and_labels_fit_spss_and_excel():
    for table in TABLES:
        assert len(table.name) <= 28
        assert len(set(table.header)) == len(table.header), table.name
        assert set(table.never) <= set(table.header)
        for column in table.columns:
            assert re.fullmatch("[a-z][a-z0-9_]{1,62}[a-z0-9]|n|sd", column.name)
            assert column.name not in {"all", "and", "not", "with"}
            assert re.search("[가-힣]", column.korean)


def test_excel_cells_stay_text_and_long_tables_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 6)
    texts = ["=1+1", "007", "5-1", "https://example.org", "<r>a & <b</r>", "bell\a", "😀" * 20_000]
    book = xlsx.Workbook(tmp_path / "book.xlsx")

    assert book.add("texts", ["text"], [(text,) for text in texts]) == 1
    book.close()

    sheets = openpyxl.load_workbook(tmp_path / "book.xlsx")
    cells = [cell for name in ("texts", "texts_2") for (cell,) in sheets[name].iter_rows(min_row=2)]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells] == [*texts[:5], "bell\ufffd", "😀" * 16_382 + "[…]"]


def test_spss_cuts_an_overlong_text_between_syllables(tmp_path):
    columns = [Column("text", Type.TEXT, "Text", "글" * 100), Column("day", Type.DATE, "Day", "날")]
    rows = [("a" + "가" * 11_000, date(2026, 4, 1)), (None, None)]

    assert spss.write_table(tmp_path / "t.sav", Table("t", "", "", columns, list), rows) == 1

    data, meta = read_sav(tmp_path / "t.sav")
    assert data == {"text": ["a" + "가" * 10_920 + "[…]", ""], "day": [date(2026, 4, 1), None]}
    assert meta.column_labels == ["Text", "Day / 날"]


def test_peoples_words_are_not_markdown():
    assert grid(["a"], [["<b>|x\n*y*"]]).endswith(r"| \<b\>\|x \*y\* |")
    assert verbatim("```\n# no").startswith("````text\n")
