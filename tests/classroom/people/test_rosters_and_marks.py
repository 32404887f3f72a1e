import json

import pytest
from django.core.management import CommandError, call_command

from classroom.models import Classroom, Membership
from classroom.people.actions.classrooms import ensure_learners
from classroom.people.rosters.actions import import_roster
from core.errors import Refusal
from knowledge.curricula.actions.graph_import import import_graph
from tracing.assignments.actions.paper import create_paper_test
from tracing.assignments.actions.paper_files import grid_rows, import_marks
from tracing.assignments.forms import GridForm


def teams(classroom):
    current = Membership.objects.filter(team__classroom=classroom, ends_on=None)
    return dict(current.values_list("learner__code", "team__number"))


def test_a_roster_keeps_zeros_adds_teams_and_later_only_moves(classroom):
    first = "5학년 1반\n\n번호;이름;코드;모둠\n1;김민준;007;1모둠\n2;이서연;012;8\n3;박지호;S03;\n;;합계;\n"

    report = import_roster(classroom, first.encode("cp949"))
    assert (report.ignored, report.new_teams) == (["번호", "이름"], 2)
    assert teams(classroom) == {"007": 1, "012": 8}

    report = import_roster(classroom, b"code,team\n7,\n12.0,Team 2\n")
    assert (report.counts(), report.unlisted) == ({"added": 0, "moved": 1, "unchanged": 1}, 1)
    assert teams(classroom) == {"007": 1, "012": 2}
    assert [learner.code for learner in classroom.learners.all()] == ["007", "012", "S03"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("S01,1\n김민준,1", "personal names"),
        ("민준,1\n서연,2", "personal names"),
        ("Emma,1\nOliver,2", "personal names"),
        ("S01,1\npupil@example.org,1", "Line 3: Each row needs a code"),
        ("S01,1\nS01,2", "Line 3: Line 2 gives"),
        ("S01,1\nS02,21", "Line 3: A team is"),
        ("", "no codes"),
    ],
)
def test_a_bad_roster_saves_nothing(classroom, rows, cause):
    with pytest.raises(Refusal, match=cause):
        import_roster(classroom, f"code,team\n{rows}".encode())
    assert not classroom.learners.exists()


def test_the_command_makes_a_classroom_only_for_a_good_roster(db, tmp_path, capsys):
    file = tmp_path / "roster.csv"
    file.write_text("code\nJohn Smith\n")
    with pytest.raises(CommandError, match="personal names"):
        call_command("import_roster", file, classroom="6-2")
    assert not Classroom.objects.filter(name="6-2").exists()

    file.write_text("code\n1\n2\n")
    call_command("import_roster", file, classroom="6-2", json=True)
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["added"], "class roll" in printed.err) == (2, True)


def test_marks_correct_the_grid_and_never_empty_it(classroom, teacher):
    import_graph(b"id,name\na,Adding\nb,Halving\n", b"prerequisite,concept\n")
    ensure_learners(classroom, ["S1", "S2"])
    quiz = create_paper_test(classroom, "Sums", taken_on=classroom.today(), question_count=2, by=teacher)

    def load(rows):
        return import_marks(quiz, f"학습자,1번,2번\n{rows}".encode(), by=teacher)

    for rows, cause in [("S1,O,X", "concept of question 1, 2"), ("개념,a,a\nS1,O,0.7", "partial score")]:
        with pytest.raises(Refusal, match=cause):
            load(rows)
    assert not classroom.attempts.exists()
    load("개념,Adding,a\nS1,O,X\nS2,정답,정답\n합계,2,1")
    report = load("개념,,b\nS1,X,")

    assert (report.added, report.corrected, report.unchanged) == (0, 1, 0)
    assert sorted(classroom.attempts.values_list("learner__code", "concept__code", "correct")) == [
        ("S1", "a", False),
        ("S1", "b", False),
        ("S2", "a", True),
        ("S2", "b", True),
    ]


def test_the_grid_and_its_template_list_learners_as_a_spreadsheet_does(classroom, teacher):
    ensure_learners(classroom, ["10", "2", "1"])
    quiz = create_paper_test(classroom, "Sums", taken_on=classroom.today(), question_count=1, by=teacher)
    assert [learner.code for learner, _fields in GridForm(quiz, None).rows()] == ["1", "2", "10"]
    assert [row[0] for row in grid_rows(quiz)[2:]] == ["1", "2", "10"]
