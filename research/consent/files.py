"""A classroom's consent as a table: the template that goes out, and the file that comes back."""

from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from classroom.models import Classroom, Study
from classroom.people.learner_codes import LEARNER_COLUMN, LearnerIndex
from core.tables import CellError, Column, TableError, TimestampParser, fold, read_table
from core.uploads import ignored_headings
from research.consent.actions.decisions import Decision
from research.consent.models import Consent
from research.consent.selectors import learners_with_consent

Status = Consent.Status
MAX_ROWS = 5000
COLUMNS = [
    LEARNER_COLUMN,
    Column("consent", ["status", "동의", "동의 여부", "상태"]),
    Column("date", ["decided on", "날짜", "동의일", "일자"], required=False),
]
_SPELLINGS = {
    Status.GIVEN: "given yes y o ○ ⭕ 1 1.0 true agree agreed 동의 동의함 예 네",
    Status.DECLINED: "declined no n x × ✕ ❌ 0 0.0 false refused 거부"
    " 비동의 미동의 부동의 동의안함 동의하지않음 아니요 아니오",
    Status.WITHDRAWN: "withdrawn withdrew 철회 동의철회",
}
_STATUSES = {fold(word): status for status, words in _SPELLINGS.items() for word in words.split()}


def template_rows(classroom: Classroom, study: Study) -> list[list[str]]:
    """Every code, with what is on record."""
    header = [
        pgettext("consent file", "learner"),
        pgettext("consent file", "consent"),
        pgettext("consent file", "date"),
    ]
    learners = learners_with_consent(study).filter(classroom=classroom)
    rows = [
        [code, str(Status(status).label) if status else "", str(day or "")]
        for code, status, day in learners.values_list("code", "consent", "consent_date")
    ]
    return [header, *rows]


def ignored_columns(data: bytes) -> list[str]:
    return ignored_headings(read_table(data, COLUMNS))


def read_decisions(classroom: Classroom, data: bytes, name: str = "") -> list[Decision]:
    """A row with no decision is left as it is. Other columns, which may hold names, are never read."""
    table = read_table(data, COLUMNS, name=name, max_rows=MAX_ROWS)
    learners = LearnerIndex(classroom.learners.all())
    parse_time = TimestampParser(table.values("date"), classroom.zone)
    decisions: dict[int, Decision] = {}
    for row in table:
        if not row["consent"]:
            continue
        try:
            moment = parse_time(row["date"])
            day: date | None = moment.astimezone(classroom.zone).date() if moment else None
            decision = Decision(learners.get(row["learner"]), _status(row["consent"]), day)
            if day and day > classroom.today():
                raise CellError(
                    _("The date for %(code)s is in the future.") % {"code": decision.learner.code}
                )
            _require_newer_than_a_refusal(decision)
            if decisions.setdefault(decision.learner.pk, decision) != decision:
                raise CellError(_("%(code)s has another row that differs.") % {"code": decision.learner.code})
        except CellError as error:
            table.reject(row.line, error)
    if not decisions:
        raise TableError(_("The file records no decision. Fill in the consent column."))
    return list(decisions.values())


def _require_newer_than_a_refusal(decision: Decision) -> None:
    """An old file with no dates, uploaded again, must not undo a withdrawal."""
    learner, status, day = decision
    standing = learner.consents.filter(study=learner.classroom.study).last()
    if standing and status == Status.GIVEN != standing.status and not (day and day > standing.decided_on):
        message = _("%(code)s said no on %(date)s. Give the new form's later date, or change it on the grid.")
        raise CellError(message % {"code": learner.code, "date": standing.decided_on.isoformat()})


def _status(cell: str) -> str:
    if status := _STATUSES.get("".join(fold(cell).split())):
        return status
    raise CellError(_("Consent is given, declined or withdrawn."))
