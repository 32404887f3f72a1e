import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from classroom.labelling.names import names_in
from classroom.models import Learner
from classroom.people.actions.classrooms import MAX_TEAMS
from classroom.people.learner_codes import LEARNER_COLUMN, LearnerIndex, plain_code
from classroom.people.name_columns import are_personal_names
from classroom.safety.screening import LONG_WAIT_SECONDS, screen_text
from core.tables import CellError, Column, Table, TableError, fold, read_table
from core.uploads import ignored_headings

MAX_ROWS = 2000
CODES_SCREENED = 12
# No heading for a name is listed, so such a column is never read.
COLUMNS = [
    replace(LEARNER_COLUMN, aliases=[*LEARNER_COLUMN.aliases, "id", "아이디", "번호"], max_length=64),
    Column("team", ["team number", "group", "조", "조 번호", "모둠", "모둠 번호", "팀"], required=False),
]

_TEAM = re.compile(r"(?:team|group|모둠|조|팀)?0*([0-9]{1,2})(?:[.,]0+)?(?:조|모둠|팀)?")
_CODE = re.compile(r"\w[\w.\-#/ ]*")


@dataclass(frozen=True)
class Roster:
    teams: dict[str, int | None]  # By code, spelled as the classroom spells it if it has it.
    ignored: list[str]


def read_roster(data: bytes, name: str, learners: Iterable[Learner]) -> Roster:
    table = read_table(data, COLUMNS, name=name, max_rows=MAX_ROWS)
    index = LearnerIndex(learners)
    _refuse_names(table, index)
    teams: dict[str, int | None] = {}
    first_lines: dict[str, int] = {}
    column = set(table.values("learner"))
    for row in table:
        if index.is_total(row["learner"]):
            continue
        try:
            code, team = _code(row["learner"], column, index), _team(row["team"])
            if (line := first_lines.setdefault(code, row.line)) == row.line:
                teams[code] = team
            elif (code, team) not in teams.items():
                raise CellError(_("Line %(line)d gives the same learner differently.") % {"line": line})
        except CellError as error:
            table.reject(row.line, error)
    if not teams:
        raise TableError(_("There are no codes below the header.")).in_file(name)
    return Roster(teams, ignored_headings(table))


def _refuse_names(table: Table, index: LearnerIndex) -> None:
    new = {code for code in table.values("learner") if code and not index.find(code)}
    sample = sorted(new)[:: max(1, len(new) // CODES_SCREENED)]
    # The second test knows given names, which a class list often has alone.
    if are_personal_names(new) or 2 * sum(map(_may_be_a_name, sample)) > len(sample):
        message = _("The code column holds personal names, which are never stored; use codes such as S01.")
        raise TableError(message).in_file(table.name)


def _may_be_a_name(code: str) -> bool:
    if any(map(str.isdigit, code)):
        return False
    screening = screen_text(code, patience=LONG_WAIT_SECONDS)
    # Only the model can tell Emma from Apple. While it is unavailable, both count as names.
    is_undecided = not screening.is_complete and code.isascii() and code.istitle() and len(code) > 2
    return bool(names_in(f"{code},")) or "name" in screening.personal or is_undecided


def _code(cell: str, column: set[str], index: LearnerIndex) -> str:
    if not index.find(cell) and not _CODE.fullmatch(plain_code(cell)):
        raise CellError(_("Each row needs a code of letters and digits, such as S01."))
    return index.spell(cell, column)


def _team(cell: str) -> int | None:
    if cell in {"", "-"}:
        return None
    if not (number := _TEAM.fullmatch(fold(cell))) or not 1 <= int(number[1]) <= MAX_TEAMS:
        raise CellError(_("A team is a number from 1 to %(limit)d.") % {"limit": MAX_TEAMS})
    return int(number[1])
