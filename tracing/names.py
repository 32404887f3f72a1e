"""Tells a column of Korean personal names from a column of codes or nicknames."""

import re
from collections.abc import Iterable

_HANGUL_WORD = re.compile("[가-힣]{2,}")
_SURNAME = (
    "(?:남궁|황보|제갈|선우|독고|사공|서문|[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주"
    "우구민진지엄채원천방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예봉경나])"
)
_GIVEN = (
    "[가강건결겸경관광구국권규균근기길나남늘다단담대덕도동두라란람래랑려련령로록루류름리린림마만명모무문미민범별병보봄"
    "비빈빛산상새샘서석선설섭성세소솔송수숙순슬승시식신실아안애언엘여연열엽영예오옥온완요용우욱운웅원유윤율은을음의이"
    "익인일재정제조종주준중지진찬창채철청초춘충치태택하한해향헌혁현형혜호홍화환회효후훈휘희]"
)
_NAME = re.compile(f"{_SURNAME}{_GIVEN}{{2}}")
_SURNAME_APART = re.compile(f"(?<![가-힣])({_SURNAME}) (?=[가-힣]{{2}})")


def are_personal_names(codes: Iterable[str]) -> bool:
    """Whether most Korean words in the codes are a common surname followed by a usual given name.

    One word proves little (강아지 has the shape of a name), so the column is judged as a whole.
    """
    words = {word for code in codes for word in _HANGUL_WORD.findall(_SURNAME_APART.sub(r"\1", code))}
    return 2 * sum(bool(_NAME.fullmatch(word)) for word in words) > len(words)
