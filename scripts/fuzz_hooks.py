"""For `scripts/fuzz-api`: gets generated requests past the checks that would stop nearly all of them."""

import random
import uuid
from functools import cache
from typing import Any

import httpx
import schemathesis

# The other fields that point at a row are named after their collection, less its "s".
COLLECTIONS = {
    "curriculum": "curricula",
    "follows": "trial-questions",
    "library": "libraries",
    "model_version": "model-versions",
    "prerequisite": "concepts",
    "run": "lesson-runs",
    "study": "studies",
}
LEFT_AS_GENERATED = 0.15

chance = random.Random(1)


@schemathesis.hook
def before_call(context: Any, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    root = f"{case.operation.base_url.rstrip('/')}/api/v1/"
    authorization = case.operation.schema.config.headers["Authorization"]

    def use_real_id(values: dict[str, Any], name: str, collection: str) -> None:
        if type(values[name]) is int and chance.random() > LEFT_AS_GENERATED:
            values[name] = chance.choice(first_ids(f"{root}{collection}/", authorization) or [values[name]])

    # A repeated key answers 409 before the body is looked at.
    if case.headers and "Idempotency-Key" in case.headers and chance.random() > LEFT_AS_GENERATED:
        case.headers["Idempotency-Key"] = str(uuid.uuid4())
    for name in case.path_parameters or {}:
        use_real_id(case.path_parameters, name, case.path.split("/")[3] if name == "id" else f"{name}s")
    if isinstance(case.body, dict):
        for name in filter(str.isidentifier, map(str, case.body)):
            use_real_id(case.body, name, COLLECTIONS.get(name, f"{name}s"))


@cache
def first_ids(url: str, authorization: str) -> list[int]:
    reply = httpx.get(url, params={"page_size": 5}, headers={"Authorization": authorization}, trust_env=False)
    return [row["id"] for row in reply.json()["results"] if "id" in row] if reply.is_success else []
