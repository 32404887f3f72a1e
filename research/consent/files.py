"""A classroom's consent as a table: the template that goes out, and the file that comes back."""

from datetime import date
from io import StringIO

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from classroom.models import Classroom, Learner, Study
from core.tables import CellError, Column, TableError, TimestampParser, fold, read_table, write_csv
from research.consent.actions import Decision
from research.consent.models import Consent
from research.consent.selectors import learners_with_consent

Status = Consent.Status
MAX_ROWS = 5000
COLUMNS = [
    Column(
        "learner", ["learner code", "code", "student", "학습자", "학습자 코드", "코드", "학생 코드", "학생"]
    ),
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


def template_for(classroom: Classroom, study: Study) -> str:
    """Every code, with what is on record."""
    out = StringIO()
    header = [
        pgettext("consent file", "learner"),
        pgettext("consent file", "consent"),
        pgettext("consent file", "date"),
    ]
    learners = learners_with_consent(study).filter(classroom=classroom)
    rows = [
        (code, str(Status(status).label) if status else "", day or "")
        for code, status, day in learners.values_list("code", "consent", "consent_date")
    ]
    write_csv(out, header, rows, bom=True)
    return out.getvalue()


def read_decisions(classroom: Classroom, data: bytes, name: str = "") -> list[Decision]:
    """A row with no decision is left as it is. Other columns, which may hold names, are never read."""
    table = read_table(data, COLUMNS, name=name, max_rows=MAX_ROWS)
    learners = list(classroom.learners.all())
    parse_time = TimestampParser(table.values("date"), classroom.zone)
    decisions: dict[int, Decision] = {}
    for row in table:
        if not row["consent"]:
            continue
        try:
            moment = parse_time(row["date"])
            day: date | None = moment.astimezone(classroom.zone).date() if moment else None
            decision = Decision(_learner(learners, row["learner"]), _status(row["consent"]), day)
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


def _learner(learners: list[Learner], code: str) -> Learner:
    # The template puts an apostrophe before a code that would run as a formula.
    found = [each for each in learners if code in {each.code, f"'{each.code}"}]
    found = found or [each for each in learners if fold(each.code) == fold(code)]
    if len(found) != 1:  # Not quoted, since it may be a name.
        raise CellError(
            _("That is no learner code of this classroom. Use the code on the card, never a name.")
        )
    return found[0]


def _status(cell: str) -> str:
    if status := _STATUSES.get("".join(fold(cell).split())):
        return status
    raise CellError(_("Consent is given, declined or withdrawn."))
