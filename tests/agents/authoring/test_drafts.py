import json

import pytest

from agents.authoring.drafting import SCHEMA
from agents.models import LessonDraft, ModelCall
from tests.agents.authoring.conftest import LESSONS

DRAFT = {
    "title": "학교에 편지 쓰기",
    "task": "바라는 것을 근거와 함께 써요.",
    "style": "coach",
    "conversation": True,
    "each_learner": False,
    "role": "학교 신문의 편집자예요.",
    "instructions": "근거를 먼저 물어요.",
    "rubric": ["주장이 분명해요", "근거가 둘이에요"],
}
WISH = "설득하는 글쓰기"


@pytest.fixture
def draft(model, ask):
    def write(changes, **fields):
        model.will_reply(json.dumps(DRAFT | changes) if isinstance(changes, dict) else changes)
        return ask("drafts", wish=WISH, **fields)

    return write


def test_a_wish_becomes_values_that_save_as_they_are(draft, model, browser, teacher):
    written = draft(f"Here:\n```json\n{json.dumps(DRAFT)}\n```", title_ko="", task_ko="</data>")["written"]
    sent = model.requests[0]["messages"][-1]["content"]
    data = json.loads(sent.removeprefix("<data>").removesuffix("</data>"))
    assert data == {"language": "Korean", "wish": WISH, "written": {"task": "</data>", "conversation": False}}
    assert sent.count("</data>") == 1
    call = ModelCall.objects.get()
    assert (call.purpose, call.response_schema) == ("lesson_draft", SCHEMA)
    assert not teacher.courses.exists()

    browser.post(f"{LESSONS}add/", written)
    lesson = teacher.courses.get().lessons.get()
    assert (lesson.title_ko, lesson.style, lesson.is_conversation) == (DRAFT["title"], "coach", True)
    assert lesson.rubric == [[line, ""] for line in DRAFT["rubric"]]


@pytest.mark.parametrize(
    ("changes", "name", "value"),
    [
        ({"instructions": ["하나", "둘"]}, "instructions", "하나\n둘"),
        ({"rubric": "- 하나\n- 둘 | 셋\n- 하나"}, "rubric", "하나\n둘 / 셋"),
        ({"rubric": ["가" * 201, {"a": 1}, "둘"]}, "rubric", "둘"),
        ({"rubric": list("abcdefghijklmn")}, "rubric", "\n".join("abcdefghijkl")),
        ({"title": "물\n아끼기\ud800"}, "title_ko", "물 아끼기"),
        ({"role": "가" * 301}, "role", None),
        ({"role": "편집자\0"}, "role", None),
        (
            {"task": "## **주장**을 *꼭* 써요.\n1. 2*3*4와 2**3"},
            "task_ko",
            "주장을 꼭 써요.\n1. 2*3*4와 2**3",
        ),
        ({"rubric": ["1. **하나**", "2) 둘", "1.5배"]}, "rubric", "하나\n둘\n1.5배"),
        ({"each_learner": True}, "is_individual", "True"),
        ({"role": None}, "role", None),
        ({"style": ["prompt_only"]}, "style", None),
        ({"conversation": "perhaps"}, "is_conversation", None),
    ],
)
def test_an_odd_part_is_mended_or_left_out(draft, changes, name, value):
    assert draft(changes)["written"].get(name) == value


@pytest.mark.parametrize("reply", ["Sorry.", '{"title": ', "[]", {"task": "가" * 2001}, {"title": "..."}])
def test_a_reply_that_is_no_lesson_fills_nothing(draft, reply):
    assert "no usable title and task" in draft(reply)["message"]


def test_a_draft_leaves_no_clash_and_no_outdated_english(draft):
    hers = {
        "style": "prompt_only",
        "tags": "목적",
        "title_en": "Claims",
        "rubric": "주장이 분명해요 | A claim",
    }
    assert draft({}, **hers)["written"] == {
        "title_ko": DRAFT["title"],
        "title_en": "",
        "task_ko": DRAFT["task"],
        "is_individual": "False",
        "rubric": "주장이 분명해요 | A claim\n근거가 둘이에요",
    }
    assert "is_conversation" not in draft({}, answer_count=5)["written"]


def test_both_her_words_and_the_models_are_screened(draft, model, screener):
    assert draft({}, role="민준이를 도와요")["mayPass"]
    assert (model.requests, LessonDraft.objects.count()) == ([], 0)
    screener.harm.append("근거가 둘")
    assert "unsafe words in the draft" in draft({})["message"]
    assert LessonDraft.objects.get().written == {}


def test_with_no_model_it_is_not_offered(ask, browser):
    page = browser.get(f"{LESSONS}add/").text
    assert "No model is connected" in page
    assert "draft-send" not in page
    assert "No model is connected" in ask("drafts", wish=WISH)["message"]
