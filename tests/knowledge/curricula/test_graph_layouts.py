import json
from io import BytesIO

import pytest
import xlsxwriter
from django.core.management import call_command

from core.errors import Refusal
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.models import Prerequisite

pytestmark = pytest.mark.django_db

REDUCING = {"id": 1, "name": "약분", "semester": "초등-초5-1학기", "achievement": {"name": "분수"}}
ADDING = {"id": 2, "name": "분수의 덧셈", "semester": "초등-초5-2학기", "description": "$\\frac{1}{2}$"}
AIHUB = {"0": {"fromConcept": ADDING, "toConcept": REDUCING}}


def link(kind, origin, destination):
    ends = {"originNodeURI": {"identifier": origin}, "destinationNodeURI": {"identifier": destination}}
    return {"associationType": kind, **ends}


CASE = {
    "CFItems": [
        {"identifier": "x", "humanCodingScheme": "1", "fullStatement": "약분", "educationLevel": ["05"]},
        {"identifier": "2", "fullStatement": "분수를 더한다.", "abbreviatedStatement": "분수의 덧셈"},
    ],
    "CFAssociations": [link("precedes", "x", "2"), link("isChildOf", "2", "x"), link("precedes", "2", "far")],
}


def workbook():
    out = BytesIO()
    tables = [["id", "name"], [1, "약분"], [2, "분수의 덧셈"]], [["prerequisite", "concept"], [1, 2]]
    with xlsxwriter.Workbook(out) as book:
        for rows in tables:
            sheet = book.add_worksheet()
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return out.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        ["id,name,skill_id\n1,약분,8\n2,분수의 덧셈,9".encode(), b"id,to_concept_id,from_concept_id\n0,1,2"],
        [json.dumps(AIHUB).encode()],
        [json.dumps(AIHUB, ensure_ascii=False).encode("utf-16")],
        [json.dumps(CASE, ensure_ascii=False).encode("utf-8-sig")],
        [workbook()],
    ],
    ids=["aihub tables", "aihub json", "aihub json in utf-16", "case", "workbook"],
)
def test_every_layout_knows_which_end_is_learned_first(files, tmp_path, capsys):
    paths = [tmp_path / str(number) for number in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)

    call_command("import_graph", *paths, curriculum="maths", json=True)

    assert json.loads(capsys.readouterr().out) == {"concepts": 2, "edges": 1, "cycles": 0}
    edge = Prerequisite.objects.get(concept__curriculum__name="maths")
    assert (edge.prerequisite.code, edge.prerequisite.name, edge.concept.name) == ("1", "약분", "분수의 덧셈")


def test_json_details_are_kept_and_what_is_left_out_is_said():
    reducing = import_graph(json.dumps(AIHUB).encode()).listed[0]
    assert (reducing.grade, reducing.standard) == ("초5", "분수")
    assert "not in this package were left out (1)" in import_graph(json.dumps(CASE).encode()).warnings()[0]


def test_ids_that_were_saved_again_as_numbers_add_no_concepts():
    import_graph(b"id,name\n1,Adding\n02,Halving\n", b"prerequisite,concept\n1,02\n")
    again = import_graph(
        b"id,name,grade\n1.0,Adding,5.0\n2,Halving,\n", b"prerequisite,concept\n1.0,Halving\n"
    )
    assert (again.new_concepts, again.new_edges, again.listed[0].grade) == (0, 0, "5")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"id,name\n1,Adding\n", "no table of prerequisites"),
        (b'{\n"0": }', "broken at line 2"),
        (b'{"nodes": []}', "neither"),
        (b'{"7": {"fromConcept": {"id": 1, "name": "a"}, "toConcept": null}}', "Entry “7”"),
        (b'{"CFItems": 3}', "must be a list"),
        (b'{"CFItems": []}', "1 to 50000 concepts"),
        (b'{"a":' * 5000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_whole_graph_is_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        import_graph(data)
