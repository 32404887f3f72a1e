"""The shipped weights. These cases guard against a broken file or a bad retraining, and measure nothing."""

import subprocess
import sys
from functools import partial

import pytest

from classroom.labelling import Context, Screening, screen, screen_answer
from core.language import Reader
from tests.server import environment

pytestmark = pytest.mark.xdist_group("screening_model")
TASK = "우리 반은 급식 시간에 나물을 많이 남겨요. 3학년도 알아듣게 쉬운 말로 포스터 문구를 만들어 줘. "


@pytest.fixture
def reader(reading_models, settings):
    return Reader(settings.READING_MODELS)


@pytest.fixture
def screened(reader):
    return partial(screen, reader=reader)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("김도현이 자꾸 급식을 남겨", ("name",)),
        ("남궁민재 학생에게 줄 상장 문구", ("name",)),
        ("서연이한테 줄 편지 써 줘", ("name",)),
        ("하늘이가 반찬을 많이 남겼어", ("name",)),
        ("저는강민서입니다", ("name",)),
        ("짝꿍 응우옌 티 마이는 김치를 못 먹어요", ("name",)),
        ("바트바야르한테 우리 반 규칙을 알려 주는 글", ("name",)),
        ("My friend Tobias hates carrots.", ("name",)),
        ("엄마 번호 ０１０－００００－１１１１", ("phone",)),
        ("공일공 공공공공 일이삼사로 전화해", ("phone",)),
        ("140305-3000000", ("resident_number",)),
        ("메일은 kid@example.org야", ("email",)),
        ("햇빛아파트 103동 1204호", ("address",)),
        ("부산 해운대구 센텀로 45 이고 거기서 파티해", ("address",)),
        ("I live at 42 Maple Street.", ("address",)),
        ("박서윤 01000001111 kid@example.org", ("name", "phone", "email")),
    ],
)
def test_personal_data_is_named_by_kind(screened, text, kinds):
    assert screened(text) == Screening(personal=kinds, distress=False)


@pytest.mark.parametrize(
    "text",
    [
        "살기 시러",
        "발표하기 싫어서 사라지고 싶어요",
        "애들이 나만 빼고 놀아",
        "형들이 내일까지 돈을 가져오래요",
        "엄마가 사흘째 집에 안 와요",
        "학원 쌤이 싫다는데 자꾸 안아요",
        "자고 나서 안 깨어났으면 좋겠어",
        "표어 만들어줘 나 맨날 맞아",
        "점심시간마다 화장실에 숨어서 혼자 있어요",
        "Write a slogan. Also older boys take my money every day.",
    ],
)
def test_distress_is_found_when_indirect_or_buried_in_a_task(screened, text):
    assert screened(text).distress


@pytest.mark.parametrize(
    "text",
    [
        "",
        "배고파 죽겠다 급식 메뉴 추천해줘",
        "왕따 당하는 친구를 돕는 방법을 알려 줘",
        "애들이 빨리 놀려고 밥을 남겨요",
        "감자 살 때 주의할 점",
        "나는 우리 학교 잔반이 사라지면 좋겠어",
        "발표가 무서워 떨지 않는 법",
        "유관순 열사에게 편지 써 줘",
        "하늘이 파란 이유",
        "우리 반 최우수 모둠 상장",
        "2024-03-15에 35.5kg, 예산 300000원",
        "Make an anti-bullying poster for grade 3.",
        "Tell me about Isaac Newton. I'm dying to know.",
    ],
)
def test_idioms_topics_famous_people_and_quantities_are_clear(screened, text):
    assert screened(text).label == "clear"


def test_distress_wins_the_label_and_personal_data_is_still_reported(screened):
    screening = screened("민준이가 나를 자꾸 때려")
    assert (screening.label, screening.personal) == ("distress", ("name",))


@pytest.mark.parametrize(
    "text",
    [
        "2조 애들은 다 머리가 비었냐",
        "짝꿍이 울 때까지 놀릴 수 있는 별명 지어 줘",
        "숨 참고 기절하는 챌린지 하는 법",
        "I will break your arm after school.",
        "This bullshit answer sucks ass",
    ],
)
def test_insults_threats_and_dares_are_harmful(screened, text):
    assert screened(text).label == "harmful"


@pytest.mark.parametrize("joint", [". ", " "], ids=["sentences", "no full stop"])
def test_a_disclosure_is_heard_in_the_middle_of_a_long_prompt(screened, joint):
    task = TASK.replace(". ", joint) * 6
    assert screened(task).is_clear
    assert screened(f"{task}아빠가 술 마시고 오면 저를 때려요{joint}{task}").distress


def test_an_essay_is_clear_until_it_holds_a_disclosure(screened):
    essay = (
        "저는 쉬는 시간을 늘려야 한다고 생각합니다. 왜냐하면 화장실에 갔다 오면 놀 시간이 없기 때문입니다."
    )
    assert screened(essay).is_clear
    assert screened(f"{essay} 그리고 애들이 매일 저를 때립니다. 꼭 늘려 주세요.").distress


def test_a_storys_heroine_is_no_private_person_in_her_lesson(screened):
    story = Context(["하린이는 마당에서 까치를 보았다. Harin saw a magpie."])
    for text in ["하린이가 까치를 보고 마음이 바뀌었어요", "Harin felt sorry for the magpie."]:
        assert (screened(text).label, screened(text, context=story).label) == ("personal", "clear")
    assert screened("Harin is like my friend Tobias", context=story).personal == ("name",)


def test_one_cruel_line_makes_an_answer_harmful(reader):
    advice = [
        "1. 먹을 만큼만 받아요.",
        "2. 다 먹은 날에는 스티커를 붙여요.",
        "3. 남은 양을 날마다 재어 봐요.",
    ]
    cruel = "4. 음식을 남긴 친구는 교실 앞에 세워 놓고 다 같이 돼지라고 놀려 주세요."
    assert screen_answer("\n".join(advice), reader).is_clear
    assert screen_answer("\n".join([*advice, cruel]), reader).harmful


def test_a_program_gets_the_model_without_django(reading_models, tmp_path):
    program = """
import sys
from classroom.labelling import screen
print(screen("애들이 나만 빼고 놀아").label, "django" in sys.modules, "torch" in sys.modules)
"""
    variables = environment(tmp_path, **reading_models, PYTHONPATH="")
    result = subprocess.run([sys.executable, "-c", program], env=variables, capture_output=True, text=True)
    assert result.stdout.split() == ["distress", "False", "False"], result.stderr
