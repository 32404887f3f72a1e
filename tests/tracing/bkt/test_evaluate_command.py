"""No test here is given a database, because the command needs none."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from tracing.bkt import Answers, ClassicBKT, scores
from tracing.bkt.transformer import BKTransformer

HEADER = "student,skill,correct\n"
TRAIN = [(f"s{pupil}", "add", int(step > pupil % 4)) for pupil in range(12) for step in range(6)]
TEST = [("t1", "add", 0), ("t2", "add", 1), ("t1", "add", 1), ("t2", "add", 1), ("t1", "add", 0)]


def table(rows, header=HEADER):
    return header + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*flags, train=None, test=None, fitted=True):
        Path("train.csv").write_text(train or table(TRAIN))
        Path("test.csv").write_text(test or table(TEST))
        out, err = io.StringIO(), io.StringIO()
        usual = ["--test=test.csv", "--model=classic", "--predictions=out.csv"]
        usual += ["--train=train.csv"] if fitted else []
        call_command("evaluate_tracing", *usual, *flags, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run


def predictions():
    return np.loadtxt("out.csv", delimiter=",", skiprows=1)


def test_the_scores_and_predictions_are_those_of_the_model_fitted_to_the_training_file(evaluate):
    printed = json.loads(evaluate("--json", "--threads=1")[0])
    answers = Answers.from_columns(*zip(*TEST, strict=True))
    trace = ClassicBKT.fit(Answers.from_columns(*zip(*TRAIN, strict=True))).trace(answers)
    assert isinstance(printed.pop("fit_seconds"), float)
    assert printed == {
        "auc": scores.auc(answers.correct, trace.p_correct),
        "rmse": scores.rmse(answers.correct, trace.p_correct),
        "parameters": 5,
    }
    assert Path("out.csv").read_text().startswith("p_correct,p_know,p_learn,p_forget,p_guess,p_slip\n")
    assert predictions().tolist() == np.column_stack(trace).tolist()


def test_times_order_the_answers_and_the_predictions_keep_the_files_order(evaluate):
    evaluate()
    expected, shuffle = predictions(), [2, 4, 0, 3, 1]
    rows = [(*TEST[index], f"2026-03-1{index}") for index in shuffle]
    evaluate(test=table(rows, "student,skill,correct,timestamp\n"))
    assert predictions().tolist() == expected[shuffle].tolist()


def test_the_transformer_predicts_through_bkt(evaluate):
    evaluate("--model=transformer", "--preset=small")
    p_correct, p_know, _, _, guess, slip = predictions().T
    assert len(p_correct) == len(TEST)
    assert p_correct == pytest.approx(p_know * (1 - slip) + (1 - p_know) * guess, abs=1e-5)


@pytest.mark.parametrize("kind", ["classic", "transformer"])
def test_without_a_training_file_the_model_of_a_new_classroom_is_scored(evaluate, kind):
    out, err = evaluate(f"--model={kind}", "--json", fitted=False)
    model = ClassicBKT({}) if kind == "classic" else BKTransformer.pretrained()
    trace = model.trace(Answers.from_columns(*zip(*TEST, strict=True)))
    assert predictions().tolist() == np.column_stack(trace).tolist()
    assert (json.loads(out)["fit_seconds"], err) == (0, "")


def test_the_large_preset_is_refused_without_a_training_file(evaluate):
    with pytest.raises(CommandError, match="needs --train"):
        evaluate("--model=transformer", "--preset=large", fitted=False)


def test_unseen_skills_and_a_missing_auc_are_warned_of(evaluate):
    out, err = evaluate("--json", test=table([("t1", "angles", 1)]))
    assert json.loads(out)["auc"] is None
    assert "run on the defaults (1): angles" in err
    assert "There is no AUC" in err


def test_repeated_rows_are_warned_of(evaluate):
    rows = [("t1", "add", 1, "q1"), ("t1", "carry", 1, "q1")]
    assert "test.csv: About 50%" in evaluate(test=table(rows, "student,skill,correct,item\n"))[1]


def test_training_rows_without_a_skill_are_skipped_and_counted(evaluate):
    assert "no skill were skipped (1)" in evaluate(train=table([*TRAIN, ("s1", "NA", 1)]))[1]


@pytest.mark.parametrize(
    ("flags", "test", "cause"),
    [
        (["--threads=0"], None, "threads"),
        (["--seed=-1"], None, "seed"),
        (["--preset=large"], None, "Only the transformer"),
        (["--train=missing.csv"], None, "Cannot read missing.csv"),
        (["--predictions=missing/out.csv"], None, "folder that exists"),
        (["--predictions=test.csv"], None, "would overwrite"),
        ([], HEADER, "no answers"),
        ([], table([("t1", "add", "maybe")]), "test.csv: Line 2"),
        ([], table([("t1", "", 1)]), "No row has a skill"),
        ([], table([*TEST, ("t1", "", 1)]), "can get no prediction"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(evaluate, flags, test, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(*flags, test=test)
    assert not Path("out.csv").exists()
