import random
import unicodedata
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from agents.courses import files
from agents.courses.actions import load_course
from agents.courses.bundles import bundle_of
from agents.courses.files import read_file, write_file
from classroom.lessons.actions.lessons import problems_of, save_lesson
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Course, Gate, Lesson, Mode, Style
from core.errors import Refusal
from core.jobs.inline import finishing_jobs
from knowledge.library.actions import delete_document, replace_document
from knowledge.library.models import Document, Library, Status

pytestmark = pytest.mark.usefixtures("quick_library")

UPLOAD = "/admin/classroom/course/upload/"
STORY = "감 세 개.txt"
TEXT = f"""format = 1
title_ko = "함께 읽기"

[[lessons]]
number = 1
title_ko = "이야기"
task_ko = '''
읽어요.
물어요.
'''
instructions = "답을 먼저 말하지 마세요."
documents = ["{STORY}"]

[[lessons]]
number = 2
title_ko = "편지"
task_ko = "써요."
"""
MEMBERS = {"course.toml": TEXT, f"documents/{STORY}": "감이 세 개 남았다."}


class Unmarked(ZipInfo):
    """A name in some encoding, without the flag for UTF-8."""

    def __init__(self, name, encoding):
        super().__init__(name)
        self.raw = name.encode(encoding)

    def _encodeFilenameFlags(self):
        return self.raw, self.flag_bits


def zipped(members, compression=ZIP_DEFLATED):
    out = BytesIO()
    with ZipFile(out, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_text(text):
    return zipped({**MEMBERS, "course.toml": text})


def saved(course, user):
    return write_file(bundle_of(course, user))


def load(data, user):
    with finishing_jobs():
        return load_course(read_file(data), by=user)[0]


def taught_in(course):
    """Every stored field but a lesson's identity, with its documents' bytes."""
    identity = {"id", "course_id", "version", "created_at"}
    return [
        {name: value for name, value in row.items() if name not in identity}
        | {"documents": sorted(each.file.read() for each in Document.objects.filter(lessons=row["id"]))}
        for row in course.lessons.values()
    ]


def random_lesson(rng, course, number):
    pieces = ["가", "뷁", "a", "😀", '"', '"""', "'''", "\\", "\\n", "#", "[[lessons]]", " =", "<b>", "%s"]

    def words(*more):
        return "".join(rng.choices([*pieces, *more], k=rng.randint(1, 12))).strip()

    def text():
        return words("\n", "\t", "\\\n", "\x0c", "\u2028")

    def phrases():
        return [
            [f"{at}{words()}"[:30].strip(), rng.choice(["", f"en {at}"])] for at in range(rng.randrange(4))
        ]

    def mode():
        return rng.choice([*Mode.values, *[Mode.LOOP] * 8])

    texts = ["task_en", "control_task_ko", "control_task_en", "role", "instructions"]
    return Lesson(
        course=course,
        number=number,
        title_ko=f"제목{words()}",
        title_en=words(),
        task_ko=f"과제{text()}",
        treatment_mode=mode(),
        control_mode=mode(),
        looks_back_at=rng.choice([None, 1]),
        peer_return_count=rng.randint(1, 5),
        answer_count=rng.choice([1, 1, 10]),
        style=rng.choice(Style.values),
        gate=rng.choice(Gate.values),
        **{name: rng.choice(["", text()]) for name in texts},
        **{name: phrases() for name in ["tags", "verdicts", "self_checks", "rubric"]},
        **{name: rng.random() < 0.4 for name in ["is_conversation", "is_individual", "uses_documents"]},
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_course_comes_back_whole_at_another_school(seed, own_course, teacher, outsider, stocked):
    rng = random.Random(seed)
    shelves = [[stocked(name, f"{name} {shelf}", shelf) for name in ("글.txt", "왜?.md")] for shelf in "가나"]
    number = 1
    while number < 25:
        lesson = random_lesson(rng, own_course, number)
        if not list(problems_of(lesson)):
            documents = rng.sample(rng.choice(shelves), rng.randint(1, 2)) if lesson.uses_documents else []
            save_lesson(lesson, by=teacher, document_ids=[each.pk for each in documents])
            number += rng.randint(1, 2)
    loaded = load(saved(own_course, teacher), outsider)
    assert taught_in(loaded) == taught_in(own_course)
    assert (loaded.owner, loaded.title_ko) == (outsider, own_course.title_ko)
    arrived = Document.objects.filter(lessons__course=loaded)
    assert set(arrived.values_list("library__owner", "status")) == {(outsider.pk, Status.READY)}


def test_the_file_has_the_current_versions_and_nothing_of_the_school(own_lesson, stocked, classroom, teacher):
    old = stocked()
    lesson = own_lesson([old])
    Course.objects.filter(owner=teacher).update(shared_with=teacher.school)
    open_lesson(classroom, lesson, by=teacher)
    lesson.task_ko = "고친 과제\n둘째 줄"
    save_lesson(lesson, by=teacher)
    with finishing_jobs():
        replace_document(old, "새 까치.txt", "까치는 잡식성이다.".encode())
    with ZipFile(BytesIO(saved(lesson.course, teacher))) as archive:
        assert archive.namelist() == ["course.toml", "documents/새 까치.txt"]
        assert archive.read("documents/새 까치.txt").decode() == "까치는 잡식성이다."
        text = archive.read("course.toml").decode()
    assert text.count("[[lessons]]") == 1
    assert '"""고친 과제\n둘째 줄"""' in text
    for private in (teacher.username, teacher.school.name, classroom.name, old.library.name, "library/"):
        assert private not in text


def test_a_file_that_would_not_work_is_not_written(own_lesson, stocked, teacher, monkeypatch):
    document = stocked(text="까치 " * 500)
    course = own_lesson([document]).course
    monkeypatch.setattr(files, "MAX_BYTES", 2000)
    with pytest.raises(Refusal, match="Split the course"):
        saved(course, teacher)
    document.file.storage.delete(document.file.name)
    with pytest.raises(Refusal, match=r"no longer has the file “까치\.txt”"):
        saved(course, teacher)
    delete_document(document)
    with pytest.raises(Refusal, match="documents of lesson 1 have been deleted"):
        saved(course, teacher)


def test_loading_again_adds_nothing_and_never_overwrites(teacher):
    first = load(zipped(MEMBERS), teacher)
    assert load(zipped(MEMBERS), teacher) == load(saved(first, teacher), teacher) == first
    before, changed = taught_in(first), zipped({**MEMBERS, f"documents/{STORY}": "감이 네 개 남았다."})
    second = load(changed, teacher)
    assert (second.title_ko, taught_in(first)) == ("함께 읽기 (2)", before)
    assert load(changed, teacher) == second
    assert [library.documents.count() for library in teacher.libraries.all()] == [1, 1]


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "data",
    [
        *(with_text(TEXT.replace("\n", "\r\n").encode(each)) for each in ("utf-8-sig", "utf-16", "cp949")),
        with_text(nfd(TEXT)),
        with_text(TEXT.replace(" ", "\xa0")),
        zipped({Unmarked(f"함께 읽기\\{name}", "cp949"): each for name, each in MEMBERS.items()}),
        zipped(
            {Unmarked(nfd(f"함께 읽기/{name}"), "utf-8"): each for name, each in MEMBERS.items()}
            | {"__MACOSX/함께 읽기/._course.toml": b"\0\5", "함께 읽기/.DS_Store": b"\0"}
        ),
        zipped({"Course.toml.txt": TEXT, STORY.upper(): MEMBERS[f"documents/{STORY}"]}),
    ],
    ids=["bom", "utf-16", "cp949", "nfd", "nbsp", "windows-zip", "macos-zip", "renamed-and-flat"],
)
def test_a_file_saved_again_on_another_computer_is_the_same_course(data):
    bundle = read_file(data)
    assert bundle.teaching == read_file(zipped(MEMBERS)).teaching
    assert bundle.outline.entries[0].lesson.task_ko == "읽어요.\n물어요."


def test_the_text_alone_will_do_where_it_names_no_document(teacher):
    assert load(TEXT.replace("documents =", "#").encode(), teacher).lessons.count() == 2
    assert not teacher.libraries.exists()


BAD_FILES = [
    (with_text(TEXT.replace("format = 1", "format = 2\nsongs = 1")), "format 2, from a newer"),
    (with_text(TEXT.replace("format = 1", "")), "not a course file"),
    (with_text("owner = 1\n" + TEXT), "“owner”: TutorGate does not know"),
    (with_text(TEXT + "course = 1"), "Lesson 2, “course”: TutorGate does not know"),
    (with_text(TEXT.replace('task_ko = "써요."', "")), "Lesson 2, “task_ko”: This key is missing"),
    (with_text(TEXT.replace("써요.", " ")), "Lesson 2, “task_ko”: This field cannot be blank"),
    (with_text(TEXT.replace("number = 2", "number = 1")), "already has a lesson with that number"),
    (with_text(TEXT.replace("number = 2", "number = 40000")), "Lesson 2, “number”"),
    (with_text(TEXT + 'is_individual = "no"'), "Lesson 2, “is_individual”: Write true or false"),
    (with_text(TEXT + "answer_count = true"), "Lesson 2, “answer_count”: Write a whole number"),
    (with_text(TEXT + "answer_count = 11"), "Lesson 2, “answer_count”: .* 10"),
    (with_text(TEXT + "role = [1]"), "Lesson 2, “role”: Write text"),
    (with_text(TEXT + f'role = "{"가" * 301}"'), "Lesson 2, “role”: .* limit is 300"),
    (with_text(TEXT + 'role = "사서\\U000E0041"'), "Lesson 2, “role”: There are invisible"),
    (with_text(TEXT + 'gate = ["never"]'), "Lesson 2, “gate”: .*every, first, screening"),
    (with_text(TEXT + 'rubric = [["", "English"]]'), "Lesson 2, “rubric”: .*Korean first"),
    (with_text(TEXT + 'treatment_mode = "judge"'), "Lesson 2, “verdicts”: Judge mode"),
    (with_text(TEXT + "role = “사서”"), "Line 18 .*role = “사서”"),
    (with_text(TEXT + 'documents = ["없는 글.pdf"]'), "Lesson 2, “documents”: “없는 글.pdf” is missing"),
    (with_text(TEXT + 'documents = ["../course.toml"]'), "Lesson 2, “documents”: .*without folders"),
    (with_text(TEXT + 'documents = ["course.toml"]'), "Lesson 2, “documents”: .*unsupported"),
    (with_text(TEXT + "[[lessons]]\n" * 200), "at most 200 lessons"),
    (with_text(TEXT + "role = " + "[" * 5000), "not a course file"),
    (with_text(TEXT + "a." * 5000 + "a = 1"), "not a course file"),
    (with_text(TEXT + "#" * files.MAX_TEXT_BYTES), "at most 2 MB"),
    (TEXT.encode(), f"Lesson 1, “documents”: “{STORY}” is missing"),
    (zipped({**MEMBERS, "../up.txt": "x"}), "leads outside"),
    (zipped({**MEMBERS, "old/course.toml": TEXT}), "more than one"),
    (zipped({"word/document.xml": "x"}), "holds no course.toml"),
    (zipped(MEMBERS, ZIP_BZIP2), "unusual compression"),
    (zipped(MEMBERS)[:-40], "damaged or incomplete"),
    (b"%PDF-1.7\n\xff\xfe\x00", "not a course file"),
]


@pytest.mark.parametrize(("data", "cause"), BAD_FILES, ids=[cause for _data, cause in BAD_FILES])
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(data, cause, teacher, tmp_path):
    with pytest.raises(Refusal, match=cause):
        load(data, teacher)
    assert [*teacher.courses.all(), *Library.objects.all(), *tmp_path.iterdir()] == []


def test_a_small_zip_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100_000)
    with pytest.raises(Refusal, match="packed or unpacked"):
        read_file(zipped({**MEMBERS, f"documents/{STORY}": "0" * 1_000_000}))


def test_a_zip_with_any_byte_changed_is_refused_or_unharmed():
    rng, whole = random.Random(1), zipped(MEMBERS)
    expected = read_file(whole).teaching
    for place in range(len(whole)):
        try:
            bundle = read_file(whole[:place] + bytes([rng.randrange(256)]) + whole[place + 1 :])
        except Refusal:
            continue
        assert bundle.teaching == expected


def test_the_page_shows_the_instructions_before_it_saves(teacher, client_for, tmp_path):
    def post(data, **more):
        return client_for(teacher).post(UPLOAD, {"file": SimpleUploadedFile("a.zip", data), **more})

    data = with_text(TEXT + 'role = "<script>"')
    preview = post(data, preview=1).text
    assert all(each in preview for each in ("답을 먼저 말하지 마세요.", STORY, "&lt;script&gt;"))
    assert [*teacher.courses.all(), *tmp_path.iterdir()] == []
    refused = post(with_text(TEXT + 'treatment_mode = "judge"'), preview=1)
    assert (refused.status_code, "Lesson 2, “verdicts”" in refused.text) == (400, True)
    assert post(data).url == f"/admin/classroom/course/{teacher.courses.get().pk}/change/"
    assert "You already have this course" in post(data, preview=1).text
