"""Which model and system prompt each reply should have had."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from agents.calls.services import SERVICES
from classroom.models import Study
from research.protocol.selectors import frozen_versions


class Call(NamedTuple):
    time: datetime
    requested_model: str
    returned_model: str
    prompt_hash: str
    service: str


class Terms(NamedTuple):
    since: datetime | None
    model_id: str
    prompt_hash: str


class Plan:
    """The protocol's versions over time. With none frozen, the commonest model and prompt are expected."""

    def __init__(self, study: Study, calls: Sequence[Call]) -> None:
        self._versions = [
            Terms(each.frozen_at, each.model_id, each.system_prompt_hash) for each in frozen_versions(study)
        ] or [
            Terms(
                None,
                _commonest(call.requested_model for call in calls),
                _commonest(call.prompt_hash for call in calls),
            )
        ]
        self._names = {each.model_id: _name_in_replies(each.model_id, calls) for each in self._versions}

    def is_other_model(self, call: Call) -> bool:
        """A reply that names no model is judged by the one that was asked for."""
        planned = self._terms_at(call.time).model_id
        if not call.returned_model:
            return call.requested_model != planned
        return call.returned_model != self._names[planned]

    def is_other_prompt(self, call: Call) -> bool:
        return call.prompt_hash != self._terms_at(call.time).prompt_hash

    def _terms_at(self, time: datetime) -> Terms:
        """The first version also stands for the time before it was frozen."""
        begun = [each for each in self._versions if each.since and each.since <= time]
        return begun[-1] if begun else self._versions[0]


def _name_in_replies(model_id: str, calls: Sequence[Call]) -> str:
    """The name that replies give the model, perhaps with a prefix or date. Of several, the commonest."""
    returned = [call.returned_model for call in calls]
    if model_id in returned:
        return model_id
    spelling = re.compile(
        rf"(.*/)?{re.escape(model_id.rpartition('/')[2])}([-@]\d{{4}}[\d-]*)?", re.IGNORECASE
    )
    # A deployment's name need not resemble its model's.
    deploying = {name for name, service in SERVICES.items() if service.has_deployments}
    deployed = [call for call in calls if call.service in deploying and call.requested_model == model_id]
    return _commonest(filter(spelling.fullmatch, returned)) or _commonest(
        each.returned_model for each in deployed
    )


def _commonest(names: Iterable[str]) -> str:
    counts = Counter(names)
    return max(counts, key=counts.__getitem__, default="")
