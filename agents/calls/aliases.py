"""A study must name one model, not whichever one a provider means by that name this month."""

import re
import tomllib
from functools import cache
from itertools import chain
from pathlib import Path

from django.utils.translation import gettext as _

_LATEST = re.compile(r"(?<![a-z])latest(?![a-z])")


@cache
def _known_aliases() -> re.Pattern[str]:
    listed = tomllib.loads((Path(__file__).parent / "moving_aliases.toml").read_text(encoding="utf-8"))
    return re.compile("|".join(chain.from_iterable(listed.values())))


def is_moving_alias(model_id: str) -> bool:
    name = model_id.strip().lower()
    bare = name.rpartition("/")[2].partition(":")[0]
    return bool(_LATEST.search(name) or _known_aliases().fullmatch(bare))


def model_id_problem(model_id: str) -> str | None:
    """Why a study cannot use this id, if it cannot."""
    if not model_id.strip():
        return _("A study needs an exact model id, and none is set.")
    if is_moving_alias(model_id):
        return _(
            "“%(model)s” is a moving alias: the provider can change the model behind it. "
            "A study needs the exact id of one version, which often ends in a date."
        ) % {"model": model_id}
    return None
