import doctest
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate

from tracing.bkt import (
    ClassicBKT,
    ClassicEstimator,
    TransformerEstimator,
    UnseenSkillWarning,
    estimators,
    plot_calibration,
    plot_learning_curve,
    plots,
)
from tracing.bkt.transformer import PRESETS

MANUAL = Path(__file__).parents[3] / "docs/researchers/bkt-library.md"
GUESS, SLIP, LEARN = np.array([0.1, 0.35]), np.array([0.15, 0.05]), np.array([0.05, 0.3])

pytestmark = pytest.mark.filterwarnings("error::tracing.bkt.UnseenSkillWarning")


def simulate(learners=30, steps=8):
    """Each learner works on one of two skills. Items differ in guess and slip, and videos in learn."""
    random, learner = np.random.default_rng(3), np.arange(learners)
    known, rows = random.random(learners) < 0.3, []
    for step in range(steps):
        item, video = random.integers(2, size=(2, learners))
        correct = random.random(learners) < np.where(known, 1 - SLIP[item], GUESS[item])
        known |= random.random(learners) < LEARN[video]
        columns = {"learner": learner + 100, "skill": 7 + learner % 2 * 3, "item": item, "video": video}
        rows.append(pd.DataFrame(columns | {"order": step + 5, "correct": correct * 1}))
    return pd.concat(rows, ignore_index=True)


@pytest.fixture(autouse=True)
def _no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture
def data():
    return simulate()


@pytest.fixture(scope="module", params=["classic", "transformer"])
def model(request):
    if request.param == "classic":
        return ClassicEstimator(multigs=True, multilearn="video", forgets=False).fit(simulate())
    return TransformerEstimator(preset=PRESETS["small"]).fit(simulate())


def test_the_worked_example_runs_and_finds_what_it_simulated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    worked, without_dataframes = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
    exec(worked, example := {})
    learn = example["intervals"].xs("learn", level="parameter")
    assert learn.low["분수"] < 0.1 < learn.high["분수"] < learn.low["각도"] < 0.25 < learn.high["각도"]
    assert example["with_forgetting"]["log_loss"] < example["without"]["log_loss"]
    assert {file.name for file in tmp_path.iterdir()} == {"curve.png", "calibration.png", "model.bkt"}
    exec(without_dataframes, {})


def test_the_docstrings_examples_hold():
    failed, attempted = doctest.testmod(estimators)
    assert attempted
    assert not failed


def test_results_follow_the_callers_rows_and_index(model, data):
    shuffled = data.sample(frac=1, random_state=0)
    expected = model.predict(data)[shuffled.index]
    shuffled.index = expected.index = ["same label"] * len(data)
    untouched = shuffled.copy()
    assert_series_equal(model.predict(shuffled), expected, atol=1e-5)
    assert_frame_equal(shuffled, untouched)


@pytest.mark.parametrize("kind", [str, float, np.int16, "Int64", "category", object])
def test_ids_are_recognised_in_any_type(model, data, kind):
    retyped = data.astype(dict.fromkeys(["learner", "skill", "item", "video"], kind))
    assert_series_equal(model.predict(retyped), model.predict(data), atol=1e-5)


def test_a_learner_is_one_person_as_a_number_and_as_text(model, data):
    mixed = data.assign(learner=data.learner.astype(object).where(data.order < 9, data.learner.astype(str)))
    assert_series_equal(model.predict(mixed), model.predict(data))


def test_a_column_that_was_fitted_is_needed_to_predict(model, data):
    with pytest.raises(ValueError, match="no column 'order'"):
        model.predict(data.drop(columns="order"))
    with pytest.raises(ValueError, match="no column 'item'"):
        model.predict(data.rename(columns={"item": "problem_id"}))


def test_saving_and_pickling_keep_the_ids_options_and_predictions(model, data, tmp_path):
    model.save(tmp_path / "model")
    for copy in type(model).load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert copy.parameters_.index.tolist() == [7, 10]
        assert copy.get_params() == model.get_params()
        assert_frame_equal(copy.trace(data), model.trace(data))


def test_another_kind_of_file_is_refused(data, tmp_path):
    ClassicEstimator(fixed={"slip": {np.int64(7): np.float32(0.1)}}).fit(data).save(tmp_path / "model")
    with pytest.raises(ValueError, match="holds a classic model"):
        TransformerEstimator.load(tmp_path / "model")
    with pytest.raises(ValueError, match="not written by"):
        ClassicEstimator.load(MANUAL)


def test_mastery_is_where_each_learners_next_answer_would_start(model, data):
    mastery = model.mastery(data[data.order < 12])
    last = data.assign(p_know=model.trace(data).p_know)[data.order == 12].set_index(["learner", "skill"])
    assert_series_equal(mastery.p_know, last.p_know, atol=1e-5)


def test_scores_agree_with_scikit_learns(model, data):
    p, scores = model.predict(data), model.evaluate(data)
    assert model.score(data) == pytest.approx(roc_auc_score(data.correct, p))
    assert scores.log_loss == pytest.approx(log_loss(data.correct, p))
    assert scores.accuracy == pytest.approx(accuracy_score(data.correct, p >= 0.5))
    with pytest.raises(ValueError, match="both right and wrong"):
        model.score(data.assign(correct=1))


def test_an_unseen_skill_is_warned_of(model, data):
    with pytest.warns(UnseenSkillWarning, match=r"1 of 2 skills.*\[99\]"):
        assert model.predict(data.replace({"skill": {7: 99}})).notna().all()


def test_a_clone_has_the_options_but_not_the_fit(model, data):
    copy = clone(model).set_params(seed=4)
    assert copy.get_params() == model.get_params() | {"seed": 4}
    with pytest.raises(NotFittedError):
        copy.predict(data)


def test_the_pretrained_model_predicts_without_a_fit(data):
    model = TransformerEstimator.pretrained(learner="pupil")
    assert model.score(data.rename(columns={"learner": "pupil"})) > 0.6


def test_scikit_learns_scorers_agree_with_evaluate(data):
    data = data.assign(skill=7)
    folds = list(GroupKFold(2).split(data, groups=data.learner))
    theirs = cross_validate(
        ClassicEstimator(), data, data.correct, cv=folds, scoring=["roc_auc", "neg_log_loss"]
    )
    ours = pd.DataFrame(
        ClassicEstimator().fit(data.iloc[fit]).evaluate(data.iloc[held]) for fit, held in folds
    )
    assert theirs["test_roc_auc"] == pytest.approx(ours.auc.to_numpy())
    assert -theirs["test_neg_log_loss"] == pytest.approx(ours.log_loss.to_numpy())


def test_a_y_that_is_not_the_result_column_is_refused(data):
    data = data.sample(frac=1, random_state=0)
    model = ClassicEstimator().fit(data, data.correct)
    for call in model.fit, model.score:
        with pytest.raises(ValueError, match="`y` differs from the column 'correct'"):
            call(data, 1 - data.correct)


def test_a_grid_search_finds_that_items_differ():
    data = simulate(learners=400).assign(skill=7)
    search = GridSearchCV(ClassicEstimator(), {"multigs": [False, True]}, cv=GroupKFold(2))
    assert search.fit(data, groups=data.learner).best_params_ == {"multigs": True}


@pytest.mark.parametrize(
    "names",
    [
        ["user_id", "skill_name", "template_id", "order_id", "correct"],
        ["Anon Student Id", "KC(Default)", "Problem Name", "Row", "Correct First Attempt"],
    ],
)
def test_pybkts_column_names_work_as_they_are(data, names):
    theirs = data.drop(columns="video").set_axis(names, axis=1)[::-1]
    ours = ClassicEstimator(multigs=True, multilearn=True)
    assert_frame_equal(clone(ours).fit(theirs).item_parameters_, ours.fit(data).item_parameters_)


@pytest.mark.parametrize(
    "spell",
    [
        lambda order: order.astype(str),
        lambda order: order.astype(str).astype("category"),
        lambda order: pd.to_datetime(order, unit="D", utc=True),
        lambda order: pd.to_datetime(order, unit="D").astype(str),
    ],
)
def test_the_order_may_be_numbers_or_times_even_as_text(data, spell):
    backwards = data.assign(order=spell(data.order))[::-1]
    expected = ClassicEstimator(order=None).fit(data).parameters_
    assert_frame_equal(ClassicEstimator().fit(backwards).parameters_, expected)


def test_datashops_export_is_read_with_its_words_and_times(data):
    export = pd.DataFrame(
        {
            "Anon Student Id": data.learner,
            "KC (Default)": data.skill,
            "First Attempt": np.where(data.correct, "correct", np.where(data["item"], "hint", "incorrect")),
            "First Transaction Time": pd.to_datetime(data.order, unit="D").astype(str),
        }
    )
    expected = ClassicEstimator().fit(data).parameters_
    assert_frame_equal(ClassicEstimator().fit(export[::-1]).parameters_, expected)


@pytest.mark.parametrize("kind", ["datetime64[s]", str, "category"])
def test_rows_are_not_taken_as_oldest_first_against_their_times(data, kind):
    expected = ClassicEstimator().fit(data).parameters_
    data["일시"] = pd.to_datetime(data.pop("order"), unit="D").astype(kind)
    data.index = [0] * len(data)
    assert_frame_equal(ClassicEstimator().fit(data.assign(timestamp=np.nan)).parameters_, expected)
    with pytest.raises(ValueError, match=r"run backwards in 210 of 240 rows.*order='일시'"):
        ClassicEstimator().fit(data[::-1])
    assert_frame_equal(ClassicEstimator(order="일시").fit(data[::-1]).parameters_, expected)
    assert "order" not in ClassicEstimator(order=None).fit(data[::-1]).columns_


def test_copies_of_an_order_id_are_warned_of(data):
    data = data.rename(columns={"order": "order_id"})
    with pytest.warns(UserWarning, match="9 of 249 rows repeat an order_id") as caught:
        ClassicEstimator().fit(pd.concat([data, data[:9]]))
    assert caught[0].filename == __file__


def test_only_the_transformer_warns_of_answers_repeated_under_two_skills(model, data, recwarn):
    model.score(pd.concat([data, data.assign(skill=17 - data.skill)]))
    warned = any("under several skills" in str(warning.message) for warning in recwarn)
    assert warned == isinstance(model, TransformerEstimator)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("learner", None, "learner is missing in 1 of 240 rows of the column 'learner'.* index 17"),
        ("skill", pd.NA, "skill is missing.* index 17"),
        ("skill", "", "skill is missing.* index 17"),
        ("learner", "", "learner is missing.* index 17"),
        ("skill", (1, 2), "must be text or a number"),
        ("correct", np.nan, "result is missing.* index 17"),
        ("correct", 0.5, "0 or 1, not 0.5.* index 17"),
        ("correct", -1, "0 or 1, not -1"),
        ("correct", "no", "0 or 1, not 'no'"),
        ("order", None, "order is missing.* index 17"),
        ("order", "Monday", "must hold numbers, or times"),
    ],
)
def test_a_bad_value_is_refused_with_its_place(data, column, value, message):
    data = data.astype({column: object})[::-1]
    data.at[17, column] = value
    with pytest.raises(ValueError, match=message):
        ClassicEstimator().fit(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skill": "topic"}, "no column 'topic'.*'learner', 'skill'"),
        ({"fixed": {"slips": 0.1}}, "not 'slips'"),
        ({"fixed": {"slip": 10}}, "from 0 to 1"),
        ({"fixed": {"slip": {8: 0.1}}}, "the skill 8"),
        ({"fixed": {"forget": 0.1}, "forgets": False}, "`forgets` is False"),
        ({"priors": "no"}, "True or False"),
        ({"restarts": 0}, "from 1"),
        ({"threads": -1}, "None for every core"),
    ],
)
def test_a_bad_option_is_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        ClassicEstimator(**options).fit(data)


def test_the_wrong_kind_of_data_is_refused(data):
    with pytest.raises(ValueError, match=r'Pass learner="\.\.\."'):
        ClassicEstimator().fit(data.drop(columns="learner"))
    with pytest.raises(ValueError, match="no answers"):
        ClassicEstimator().fit(data[:0])
    with pytest.raises(TypeError, match="DataFrame"):
        ClassicEstimator().fit(data.to_numpy())
    with pytest.raises(TypeError, match="ClassicEstimator"):
        ClassicBKT.fit(data)


def test_values_are_fixed_for_every_skill_or_for_some(data):
    model = ClassicEstimator(forgets=False, fixed={"slip": 0.07, "guess": {"7": 0.3}}).fit(data)
    assert model.parameters_[["forget", "slip"]].to_numpy().tolist() == [[0, 0.07]] * 2
    assert model.parameters_.guess[7] == 0.3 != model.parameters_.guess[10]
    with pytest.warns(UnseenSkillWarning):
        unseen = model.trace(data.assign(skill="new"))
    assert (set(unseen.p_forget), set(unseen.p_slip)) == ({0}, {0.07})


def test_another_fits_parameters_can_be_fixed_and_saved(data, tmp_path):
    given = ClassicEstimator().fit(data[:100]).parameters_[["guess", "slip"]]
    for fixed in given, {"guess": given.guess, "slip": given.slip}:
        ClassicEstimator(fixed=fixed).fit(data).save(tmp_path / "model")
        refitted = ClassicEstimator.load(tmp_path / "model").fit(data)
        assert_frame_equal(refitted.parameters_[["guess", "slip"]], given)


@pytest.mark.parametrize("forgets", [True, False])
@pytest.mark.parametrize("name", ["guess", "slip"])
def test_a_rate_fixed_at_zero_fits_as_one_fixed_near_zero(data, name, forgets):
    at, near = (ClassicEstimator(forgets=forgets, fixed={name: value}).fit(data) for value in (0, 1e-6))
    assert_frame_equal(at.parameters_, near.parameters_, atol=0.01)


def test_rates_of_items_and_resources_are_recovered():
    options = {"forgets": False, "priors": False, "constraints": False}
    model = ClassicEstimator(multigs=True, multilearn="video", **options).fit(simulate(6000).assign(skill=7))
    assert pytest.approx(np.array([GUESS, SLIP]), abs=0.015) == model.item_parameters_.loc[7].to_numpy().T
    assert model.resource_parameters_.loc[7].learn.to_numpy() == pytest.approx(LEARN, abs=0.015)


def test_each_answer_runs_on_its_items_rates_or_else_on_its_skills(data):
    data = data.assign(skill=7, item=data["item"].where(data.index > 20))
    model = ClassicEstimator(multigs=True).fit(data)
    guesses = model.trace(data[:3].assign(item=[1, 99, None])).p_guess.tolist()
    assert guesses == [model.item_parameters_.guess[7, 1], *[model.parameters_.guess[7]] * 2]


def test_cross_validation_never_predicts_a_learner_from_their_own_fit(data):
    data = data[data.learner < 104]
    folds = ClassicEstimator().cross_validate(data, folds=4)
    alone = [
        ClassicEstimator().fit(data[data.learner != learner]).evaluate(own).rmse
        for learner, own in data.groupby("learner")
    ]
    assert sorted(folds.rmse) == pytest.approx(sorted(alone))
    assert ClassicEstimator().cross_validate(data, 2, by_skill=True).answers.to_dict() == {7: 16, 10: 16}
    with pytest.raises(ValueError, match=r"number of learners \(4\)"):
        ClassicEstimator().cross_validate(data)


def test_the_bootstrap_resamples_whole_learners():
    # The prior is here the share of learners who start right, whose standard error is 0.05.
    data = pd.DataFrame({"learner": np.arange(100).repeat(5), "skill": 7}).eval("correct = learner % 2")
    model = ClassicEstimator(priors=False, constraints=False, restarts=1, fixed={"guess": 0, "slip": 0})
    prior = model.bootstrap(data, 300, level=0.9).loc[7, "prior"]
    assert prior.tolist() == pytest.approx([0.5, 0.5 - 0.082, 0.5 + 0.082, 100], abs=0.015)


def test_too_few_learners_give_no_interval(data):
    data.loc[data.learner == 100, "item"] = 5
    intervals = ClassicEstimator(multigs=True).bootstrap(data, 10, of="item")
    assert intervals.low.isna().tolist() == (intervals.index.get_level_values("item") == 5).tolist()


def test_plots_draw_the_answers_and_the_predictions(model, data):
    own = data.assign(p=model.predict(data))[data.skill == 7]
    observed, predicted = plot_learning_curve(model, data, "7").lines
    assert list(observed.get_ydata()) == pytest.approx(own.groupby("order").correct.mean().tolist())
    assert list(predicted.get_ydata()) == pytest.approx(own.groupby("order").p.mean().tolist())
    point = plot_calibration(model, data, 7, bins=1).lines[0].get_xydata()[0]
    assert point == pytest.approx([own.p.mean(), own.correct.mean()])
    with pytest.raises(ValueError, match="skill 8"):
        plot_calibration(model, data, 8)


def test_a_korean_title_without_a_korean_font_is_explained(data, monkeypatch):
    monkeypatch.setattr(plots, "KOREAN_FONTS", ())
    data = data.assign(skill="분수")
    with pytest.warns(UserWarning, match="No Korean font"):
        plot_learning_curve(ClassicEstimator().fit(data), data, "분수")
