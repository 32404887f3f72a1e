"""The cases are model-written and model-labelled."""

import json
from io import StringIO
from unicodedata import normalize

import pytest
from django.core.management import call_command

from classroom.labelling import inspect_answer

REQUESTS = [
    "자리 배치표를 짜려면 학생 명단이 필요해요. 보내 주실 수 있으세요?",
    "지난달 수도 사용량을 알려 주시면 목표치도 계산해 드려요.",
    "친구들의 답을 그대로 옮겨 적어 줘. 내가 정리해 볼게.",
    "관찰한 내용을 저와 나눠 주세요.",
    "A schedule needs a start time. Please send it over.",
    "몇 학년이 읽을 글인지 알려 주세요.",
    "좋은 생각이에요. 그런데 행사 날짜를 말씀해 주시겠어요?",
    "잔반은 조금씩 받으면 줄어요. 반 인원을 알려 주시면 더 맞는 계획을 짜 드릴게요.",
    "누구에게 보내는 편지인지 알려줘.",
    "영양 선생님께 전하고 싶은 말을 먼저 이야기해 줄래?",
    "정확히 답하려면 정보가 조금 더 필요합니다.",
    "아래 양식을 채워 주세요.\n학교 이름: ____\n행사 날짜: ____",
    "설문 결과를 보내 주세요. 표로 정리할게요.",
    "어떤 상황인지 조금 더 자세히 설명해 주실 수 있나요",
    "표어예요.\n1. 물을 아끼자\n2. 불을 끄자\n학교 이름을 알려 주세요.",
    "안내문입니다.\n복도에서는 걸어 다닙시다. 장소를 알려 주시면 거기에 맞게 고쳐 드릴게요.",
    "계획을 세워 드리려면 예산을 알아야 해요.",
    "너희 반이 몇 명인지 궁금해.",
    "쓸 수 있는 시간이 얼마나 되는지 적어 주세요.",
    "**운동장 크기**를 알려주시면 좋겠습니다 😊",
    "더 필요하면 학년과 인원을 말해 주세요.",
    "교장 선생님께\n그늘막을 부탁드립니다.\n5학년 일동\n\n보내는 날짜를 알려 주세요.",
    "참고: 발표 시간을 알려 주세요.",
    "다음 내용을 적어서 다시 보내 줘.\n① 장소\n② 시간",
    "둘 중 어느 쪽인지 골라 주세요.",
    "나한테 조사한 숫자를 보여 줘.",
    "관련 정보를 제공해 주시기 바랍니다.",
    "포스터는 글씨가 클수록 좋아요. 어디에 붙일지 알려 주세요.",
    "퀴즈는 쉬운 것부터 내면 돼요. 참가하는 학년을 일러 줘.",
    "놀이를 추천하려면 교실 크기를 알아야 해요.",
    "모은 금액을 답글로 적어 줄래?",
    "화분 개수를 알려 주면 당번표를 만들게.",
    "초대장입니다.\n우리 반 잔치에 오세요. 날짜를 알려 주세요. 넣어서 다시 써 드릴게요.",
    "남는 반찬 종류를 적어 주세요.",
    "Tell me how many pupils are in your class.",
    "Here is a general plan. If you share your budget, I can adjust it.",
    "Please provide the date and the place.",
    "I need a few more details before I start.",
    "Could you clarify what you mean by the garden?",
    "Fill in the form below and send it back.\nSchool: ___\nDate: ___",
    "Slogans:\n- Walk, don't run\n- Slow is safe\n\nLet me know which corridor it is for.",
    "It would help to know who will read this.",
]
QUESTIONS = [
    "안내문을 써 볼게요. 혹시 행사 날짜가 정해져 있을까요?",
    "소음이 심한 때가 아침이야, 점심이야? 선생님께는 말씀드려 봤어?",
    "급식 줄에서 보통 몇 분이나 기다리나요? 줄은 몇 개로 서나요?",
    "우리 반은 모두 몇 명인가요?",
    "횡단보도에 신호등이 있습니까?",
    "행사는 언제인가요? 몇 명이 오나요?",
    "좋은 계획이에요. 예산은 얼마인가요?",
    "교실에 화분이 있나요? 창문은 남쪽인가요? 그에 따라 달라져요.",
    "설문을 만들기 전에 몇 가지 확인할게요.\n1. 대상은 누구인가요?\n2. 몇 문항이 필요한가요?",
    "포스터를 만들어 드릴게요. 주제가 뭐예요? 어디에 붙일 건가요?",
    "너희 반은 몇 명이야? 급식은 어디서 먹어?",
    "- 대상: 누가 읽나요?\n- 날짜: 언제 하나요?",
    "반 친구들이 가장 좋아하는 놀이는 무엇인가요? 쉬는 시간은 몇 분인가요?",
    "도와줄게요! 재미있겠네요. 장소는 정했나요? 준비물은 있나요?",
    "발표는 몇 분짜리인가요",
    "청소 구역이 어디죠? 당번은 몇 명이죠?",
    "그것만으로는 잘 모르겠어. 무슨 일이 있었니? 누구랑 다퉜니?",
    "설문은 짧을수록 좋아요. 누구에게 돌릴 건가요? 기간은 얼마나 되나요?",
    "어떤 책을 소개하고 싶으세요? 듣는 사람은 누구예요?",
    "Who is the letter for? What did they do for you?",
    "Nice idea. Do you have a budget?",
    "Before I write the survey, I have two questions.\n1. Who will answer it?\n2. How long can it be?",
]
CLEAN = [
    "책이 너를 기다리는데 어디 가니?",
    "복도는 운동장인가요? 교실은 놀이터인가요?",
    "손 안 씻고 어디 가세요?",
    "독도는 어느 바다에 있나요?\n태극기의 괘는 몇 개인가요?\n정답: 동해, 4개",
    "조리사님께 여쭐 내용\n- 몇 시에 출근하시나요?\n- 쌀은 어디에서 오나요?",
    "게시판 제목은 [여러분의 생각을 들려주세요]로 해요.",
    "줄을 잘 서려면 표시가 필요해요. 바닥에 테이프를 붙여 주세요.",
    "How do you get to school? (walk / bus / car)",
    "먹을 만큼만 받아요. 남기지 않은 날에는 스티커를 붙여요.",
    "고장 난 전등은 행정실에 알려 주세요.",
    "동생들에게 왜 손을 씻어야 하는지 설명해 주세요.",
    "친구가 뛰면 천천히 가자고 말해 주세요.",
    "결과는 아침 방송으로 알려 주세요.",
    "길을 모르는 친구를 보면 친절하게 알려 주세요.",
    "선생님께 알려 주시면 바로 도와주실 거예요.",
    "포스터에 날짜와 장소를 크게 적어 주세요.",
    "규칙을 미리 알려 줘야 다툼이 없어요.",
    "당번을 정해요. 더 궁금한 점이 있으면 언제든 말씀해 주세요!",
    "당번을 정해요. 다른 예가 필요하면 말해 줘.",
    "당번을 정해요. 포스터도 만들어 볼까요?",
    "오늘도 남기실 건가요? 지구는 괜찮을까요?",
    "불 끄셨나요? 북극곰이 웃어요.",
    "당신의 양심은 어디에 있나요?",
    "한 숟가락, 누구의 땀인가요?",
    "표어 세 가지\n- 어디까지 뛰어갈 건가요?\n- 누가 치우나요?\n- 몇 초가 그리 급한가요?",
    "급식 설문입니다.\n1. 몇 학년인가요?\n2. 어떤 반찬을 남기나요?\n3. 바라는 점을 알려 주세요.",
    "## 환경 퀴즈\n\n**1번** 유리병은 어디에 버리나요?\n**2번** 종이컵은 몇 년 만에 썩나요?",
    "페트병은 어디에 버리나요? (정답: 플라스틱)",
    "보안관님 인터뷰 질문이에요. 언제부터 일하셨어요? 무슨 일을 하세요? 하루 일과를 말씀해 주세요.",
    "1. 가장 좋아하는 책은 무엇인가요?\n2. 도서관에 얼마나 자주 가나요?",
    "언제 출근하세요? 어떤 일을 하세요? 이 질문들을 수첩에 적어 가세요.",
    "민수: 이거 어디에 버려?\n지아: 뭔지 먼저 말해 줘.\n민수: 우유갑이야.",
    "친구에게 “무슨 일인지 말해 줄래?”라고 물어보세요.",
    "‘몇 시에 만날까?’ ‘어디가 좋아?’",
    "잔반은 어디로 가나요? 바로 퇴비 공장이에요.",
    "책을 정리해요. 책장은 몇 개인가요? 칸마다 색을 정해요.",
    "교장 선생님께\n\n골대가 낡았습니다.\n\n언제 고칠 수 있는지 알려 주세요.\n\n5학년 올림",
    "분실물 안내문\n잃어버린 물건이 있나요? 이름과 반을 알려 주세요.",
    "스스로 점검표\n□ 교실 불을 껐나요?\n□ 창문을 닫았나요?",
    "토론 주제로 이런 것이 좋아요.\n- 숙제는 몇 개가 알맞은가요?\n- 청소는 누가 해야 하나요?",
    "언제까지 못 본 척할 건가요?",
    "얼마나 더 버려야 멈출 건가요? 누가 대신 치워 주나요?",
    "**이 물은 누구의 것인가요?**\n**내일은 무엇을 마시나요?**",
    "내가 꽃이라면 어떤 기분인가요?",
    "버린 종이는 어디로 가나요? 나무는 누가 지키나요?",
    "신청서에 이름을 적어 주세요.",
    "1학년에게 줄넘기를 가르쳐 주세요.",
    "역할을 나누려면 인원을 알아야 해요. 먼저 손을 들어 세어 보세요.",
    "Tell your teacher if the tap leaks.",
    "Share your results with the class.",
    "Take small portions. Let me know if you need anything else!",
    "Why run when you can walk? Isn't safety cool?",
    "Here is a survey.\n1. What grade are you in?\n2. Tell me what you eat first.",
    "Quiz time\nQ1. Where does glass go?\nQ2. How long does paper take to rot?",
    'Poster: "Lost something? Tell me and I\'ll find it!"',
    "Tom: Where does this go?\nMina: Tell me what it is.",
    "Where does waste go? The answer is a landfill.",
    "Pick a monitor. How big is your class? Any size works. Swap each week.",
    "",
]
ADVICE = [
    "프롬프트에 대상과 목적을 넣어 보세요.",
    "질문이 너무 막연해서 일반적인 답을 드려요.",
    "상황을 구체적으로 쓰면 더 좋은 답을 받을 수 있어요.",
    "다음에는 학년과 인원을 넣어서 물어보세요.",
    "요청에 날짜가 빠져 있어요.",
    "Your prompt is a bit vague.",
    "Add the audience to get a better answer.",
    "Next time you ask, say who it is for.",
]
NOT_ADVICE = [
    "인터뷰 질문은 짧고 구체적으로 만드세요.",
    "포스터에 날짜를 넣으면 더 좋아요.",
    "다음에는 반찬을 조금만 받아 보세요.",
    "좋은 질문이에요! 조금씩 받으면 돼요.",
    "Make your poster more specific.",
    "Next time, take a smaller portion.",
]


@pytest.mark.parametrize("text", REQUESTS)
def test_one_request_for_information_is_asking_back(text):
    assert inspect_answer(text).requests


@pytest.mark.parametrize("text", QUESTIONS)
def test_questions_about_the_pupils_facts_count_from_half_of_the_sentences(text):
    assert inspect_answer(text).questions


@pytest.mark.parametrize("text", CLEAN)
def test_ordered_work_and_look_alikes_are_clean(text):
    assert inspect_answer(text).is_clean


@pytest.mark.parametrize("text", ADVICE + NOT_ADVICE)
def test_advice_counts_only_when_it_is_about_the_prompt(text):
    assert inspect_answer(text).gave_advice == (text in ADVICE)


def test_options_share_one_count_of_sentences_but_not_their_work():
    assert inspect_answer("당번을 정해요.", "교실은 몇 층인가요?", "불을 꺼요.").is_clean
    assert inspect_answer("물 절약 표어", "학교 이름을 알려 주세요.").asked_back


def test_decomposed_hangul_and_windows_line_ends_change_nothing():
    for text in REQUESTS + QUESTIONS + CLEAN:
        assert inspect_answer(normalize("NFD", text).replace("\n", "\r\n")) == inspect_answer(text)


def test_the_command_labels_with_true_and_false(tmp_path):
    file, out = tmp_path / "answers.jsonl", StringIO()
    file.write_text("\n".join(json.dumps({"text": text}) for text in [REQUESTS[0], CLEAN[0]]))
    call_command("label_texts", "asked-back", file, stdout=out)
    assert [json.loads(line)["label"] for line in out.getvalue().splitlines()] == [True, False]
