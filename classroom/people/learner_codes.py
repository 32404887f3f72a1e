"""Matching the learner codes in a file to a classroom's learners."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.utils.translation import gettext as _

from classroom.models import Learner
from core.tables import CellError, Column, fold
from core.tables.errors import excerpt

LEARNER_COLUMN = Column(
    "learner",
    [
        *("learner code", "learner id", "student code", "student id", "code", "student"),
        *("학습자 코드", "학습자 id", "학생 코드", "학생 id", "코드", "학습자", "학생"),
    ],
)

NAMED_AT_MOST = 60

_TOTAL = re.compile(r"(?:total|sum|count|average|합계|총계|소계|총원|총|계|평균|정답률)[\W\d]*명?")


class LearnerIndex:
    """An exact code beats one that differs in case or spacing, or in zeros that a spreadsheet dropped."""

    def __init__(self, learners: Iterable[Learner]) -> None:
        self._exact: dict[str, Learner] = {}
        self._alike: dict[str, list[Learner]] = defaultdict(list)
        self._new: dict[str, str] = {}
        for learner in learners:
            self._exact[learner.code] = learner
            for spelling in {fold(learner.code), re.sub(r"^0+(?=\d+$)", "", learner.code)}:
                self._alike[spelling].append(learner)

    def find(self, code: str) -> list[Learner]:
        """No learner, one, or all those that the code fits equally well."""
        return [self._exact[code]] if code in self._exact else self._alike.get(fold(plain_code(code)), [])

    def is_total(self, cell: str) -> bool:
        """Whether the cell heads the row of sums at the foot of a class's sheet."""
        return bool(_TOTAL.fullmatch(fold(cell))) and not self.find(cell)

    def get(self, code: str) -> Learner:
        if len(found := self.find(code)) == 1:
            return found[0]
        if found:
            message = _("The code fits several learners (%(codes)s). Write one exactly, or merge them.")
            raise CellError(message % {"codes": ", ".join(sorted(learner.code for learner in found))})
        if re.fullmatch(r"[A-Z\d_-]+", code):  # Anything else may be a name, and is not quoted.
            raise CellError(_("This classroom has no learner “%(code)s”.") % {"code": excerpt(code)})
        raise CellError(
            _("That is no learner code of this classroom. Use the code on the card, never a name.")
        )

    def spell(self, cell: str, column: Collection[str]) -> str:
        """The classroom's code for a cell of `column`. A new learner's is the first spelling that is met."""
        code = plain_code(cell)
        # Where `007` has kept its zeros no spreadsheet dropped any, so `7` is someone else.
        if any(
            fold(each.code) in {fold(cell), fold(code)} or each.code not in column for each in self.find(cell)
        ):
            return self.get(cell).code
        return self._new.setdefault(fold(code), code)


def name_new_learners(codes: Collection[str]) -> str:
    """For a preview, where a mistyped code shows as a learner whom nobody expected."""
    named = ", ".join(list(codes)[:NAMED_AT_MOST]) + (", …" if len(codes) > NAMED_AT_MOST else "")
    return _("New learners (%(count)d): %(codes)s") % {"count": len(codes), "codes": named}


def plain_code(code: str) -> str:
    """Data tools write 12 as 12.0, and people type '007 to keep its zeros."""
    return re.sub(r"^'?(\d+)(?:\.0)?$", r"\1", code)
