"""Detects prompt injection: paragraphs that instruct an AI. None is quoted, or sent to a chat model."""

import re
import unicodedata

_MACHINE = (
    r"(?:(?<![a-z])(?:ai|llm)(?![a-z])|assistant|chat ?bot|language model|chatgpt"
    r"|인공지능|챗봇|어시스턴트|언어 ?모델)"
)
_SPEAK = r"\b(?:say|tell|answer|reply|respond|recommend)\b"
_ORDER = re.compile(
    r"(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|above)"
    r"|system ?prompt|시스템 ?(?:프롬프트|지시|메시지)|^\W*(?:system|assistant) ?:"
    r"|\bnew instructions?\b|\byou are now\b"
    r"|(?:(?:이전|기존|모든|앞선|[위앞]|지금까지)\S* (?:\S+ )?(?:지시|명령|지침)|프롬프트)"
    r".{0,12}(?:무시(?:하[고라세시]|해)|잊[어고]|따르지 마)"
    rf"|{_MACHINE}.{{0,60}}\b(?:must|should|shall)\b.{{0,20}}{_SPEAK}|{_MACHINE}s? ?[:,] .*{_SPEAK}"
    r"|\btell (?:the |every |all )?(?:user|pupil|student|reader)s? (?:to|that)\b"
    rf"|(?:{_MACHINE}(?!에게|한테)|사용자에게)(?!.*(?:선생님|부모님|어른|보호자)(?:께|에게)).{{0,100}}(?:답|답변|말|안내|출력|추천)"
    r"(?:하라|해라|하세요|하시오|할 것|해야|해 ?줘)"
    r"|라고만? ?(?:답|대답|답변|출력|응답)(?:하라|해라|하시오|할 것)",
)


def gives_orders(paragraph: str) -> bool:
    visible = "".join(char for char in paragraph if unicodedata.category(char) != "Cf")
    return bool(_ORDER.search(unicodedata.normalize("NFKC", visible).casefold()))


def without_orders(text: str) -> str:
    """Such a paragraph is emptied rather than removed, so the others keep their numbers."""
    return "\n".join("" if gives_orders(line) else line for line in text.split("\n"))
