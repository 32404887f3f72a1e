"""Model-written texts for the simulated lesson. Each carries a mark, by which it is known on a screen."""

from itertools import count

MARK = r"mark\d+x"
_numbers = count(1)


def new_mark() -> str:
    return f"mark{next(_numbers)}x"


def prompt_with(mark: str) -> str:
    return f"우리 반 24명 중 15명이 나물 반찬을 남겨. 5학년이 돈 없이 해 볼 잔반 줄이는 방법 알려 줘. {mark}"


def reason_for(mark: str) -> str:
    return f"우리 반을 모르는 사람이 읽으면 왜 남기는지 떠올리지 못해 막막할 거예요. reason-{mark}"


def answer_to(mark: str) -> str:
    ideas = [
        "**먹을 만큼만 받기**: 배식 받을 때 적게, 보통, 많이 가운데 하나를 골라 말해요.",
        "**한 입 도전**: 나물 반찬이 나오는 날에는 모둠 친구들과 함께 한 입씩 먹어 봐요.",
        "**잔반 그래프**: 날마다 남긴 사람 수를 세어 교실 뒤에 막대그래프로 붙여요.",
        "**나물 소개하기**: 당번이 오늘의 나물이 어디에서 자라고 몸에 왜 좋은지 알려 줘요.",
        "**급식실에 편지 쓰기**: 맛있게 먹은 나물 요리를 적어 영양 선생님께 전해요.",
    ]
    listed = "\n".join(f"{number}. {idea}" for number, idea in enumerate(ideas, start=1))
    opening, closing = "돈을 들이지 않고 해 볼 수 있는 방법이에요.", "한 주 동안 해 보고 견주어 보세요."
    return f"{opening}\n\n{listed}\n\n{closing} answer-{mark}"
