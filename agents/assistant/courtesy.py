"""Thanks and greetings, which need no search."""

import re

_COURTESY = re.compile(
    r"고마[워웠]\w*|고맙\w*|감사(?:요|[합해했드]\w*)?|땡큐|안녕\w*|반가워요?|알[겠았]\w*|그렇\w+|좋[아네]요?"
    r"|잘|가요?|정말|진짜|너무|알려\w*서|줘서|주셔서|[네넵응아오와]|오케이|[ㄱ-ㅎㅠㅜ]+"
    r"|thanks?|thx|you|so|very|much|a|lot|ok(?:ay)?|got|it|i|see|great|cool|hi|hello|(?:good)?bye"
)


def is_courtesy(question: str) -> bool:
    words = re.findall(r"\w+", question.lower())
    return bool(words) and all(map(_COURTESY.fullmatch, words))
