"""pyBKT's side of classic_bkt.py, which runs this file in pyBKT's own environment and reads its JSON."""

import json
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyBKT.fit.EM_fit import EM_fit
from pyBKT.models import Model
from pyBKT.util.data_helper import convert_data
from sklearn.metrics import roc_auc_score

FURTHER_STEPS = 1000
NAMES = {"prior": "prior", "learns": "learn", "forgets": "forget", "guesses": "guess", "slips": "slip"}


def read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, usecols=["student", "skill", "correct"], dtype={"skill": str})
    # pyBKT reads skill names as patterns, and is given plain ones.
    table["skill"] = [f"s{name.encode().hex()}" for name in table["skill"]]
    table = table.rename(columns={"student": "user_id", "skill": "skill_name"})
    return table.assign(order_id=range(len(table)))


def timed(folder: Path) -> dict[str, float]:
    train, test = read(folder / "train.csv"), read(folder / "test.csv")
    model = Model(seed=0, num_fits=5, parallel=False)
    wall, cpu = time.perf_counter(), time.process_time()
    model.fit(data=train, forgets=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    predicted = model.predict(data=test)
    auc = roc_auc_score(predicted["correct"], predicted["correct_predictions"].fillna(0.5))
    return {"auc": auc, "wall": wall, "cpu": cpu}


def estimates(model: Model) -> list[tuple[str, str, str, float]]:
    rates = model.params()["value"].items()
    return [(skill, NAMES[rate], group, float(value)) for (skill, rate, group), value in rates]


def fitted(table: pd.DataFrame, options: dict[str, Any]) -> dict[str, list]:
    """pyBKT's estimates as it gives them, and after its own EM has been run on towards the peak.

    In 1.4.3 the C++ E-step rounds the log likelihood to a whole number, so EM stops early. It also gives
    every item and resource the first one's rates, unless it is handed a table in which -1 means not fixed.
    """
    values = options.pop("fixed", {})  # In ClassicEstimator's form.
    fixed = {theirs: np.array([values[ours]]) for theirs, ours in NAMES.items() if ours in values}
    if fixed:
        options["fixed"] = {skill: dict(fixed) for skill in table["skill_name"].unique()}
    model = Model(seed=0, num_fits=5, parallel=False)
    model.fit(data=table.copy(), **options)
    as_shipped = estimates(model)
    for skill, data in convert_data(table.copy(), ".*", model_type=model.model_type).items():
        fit = model.fit_model[skill]
        unfixed = {ours: np.full(len(fit[theirs]), -1.0) for theirs, ours in NAMES.items() if ours != "prior"}
        EM_fit(fit, data, tol=0, maxiter=FURTHER_STEPS, parallel=False, fixed=fixed | unfixed)
    return {"as shipped": as_shipped, "run on": estimates(model)}


def main(task: str, path: str, cases: str = "[]") -> None:
    e_step = getattr(sys.modules.get("pyBKT.fit.E_step"), "__file__", "")
    if not e_step.endswith(tuple(EXTENSION_SUFFIXES)):
        sys.exit("This pyBKT is the pure Python build, which is no fair peer; build the C++ one.")
    if task == "time":
        print(json.dumps(timed(Path(path))))
    else:
        print(json.dumps([fitted(pd.read_csv(path), options) for options in json.loads(cases)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
