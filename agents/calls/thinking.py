"""Removes the reasoning that a model writes into its reply, where its server has not set it apart."""

import re

_TAGS = r"(?:\w+:)?think(?:ing)?"
_CLOSING_TAG = rf"<\s*/\s*{_TAGS}\s*>"
# A lesson may itself say "<Think>" or "[THINK]". Those count only if closed, or where a model would begin.
_OPENS = [
    r"(?-i:<(?:\w+:)?think>|\A\s*<thinking>)",
    rf"<\s*{_TAGS}(?:\s[^<>]*)?>(?=.*{_CLOSING_TAG})",
    r"(?-i:\A\s*\[THINK\]|\[THINK\](?=.*\[/THINK\]))",  # Mistral
    r"◁think▷",  # Kimi
    r"<\|(?:think|begin_of_thought|start_thinking)\|>",  # Solar Open, OpenThinker, Command
    r"<\|channel>thought",  # Gemma
    r"<\|channel\|>analysis",  # gpt-oss
]
_CLOSES = [
    _CLOSING_TAG,
    r"(?-i:\[/THINK\])",
    r"◁/think▷",
    r"<\|(?:content|end_of_thought|end_thinking)\|>",
    r"<channel\|>",
    # The second is what is left of the first when a server drops the special tokens.
    r"<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>|assistantfinal",
]
_MARKS = re.compile(rf"(?P<opens>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}", re.IGNORECASE | re.DOTALL)
# Everyday words, which an answer may use as labels. They hold reasoning only in what begins a reply,
# where the chat template may have written the opening tag.
_WORDS = "thoughts?|reasoning|scratchpad"
_PREAMBLE = re.compile(rf"\s*<({_WORDS})>.*?(?:</\1>|\Z)|(?:(?!<(?:{_WORDS})>).)*?</(?:{_WORDS})>", re.DOTALL)
# What such models then put around the answer itself.
_WRAPPERS = re.compile(
    r"(?-i:</?(?:answer|response)>)|<\|(?:(?:begin|end)_of_solution|(?:start|end)_response|return|end)\|>",
    re.IGNORECASE,
)


def without_thinking(reply: str) -> str:
    """Reasoning that is never closed runs to the end. One that is only closed began before the reply did."""
    answer = _without_marked_parts(reply)
    while preamble := _PREAMBLE.match(answer):
        answer = answer[preamble.end() :]
    return reply if answer == reply else _WRAPPERS.sub("", answer).strip()


def _without_marked_parts(reply: str) -> str:
    kept, start, unclosed = "", 0, set[str]()
    for mark in _MARKS.finditer(reply):
        if not unclosed:
            kept = kept + reply[start : mark.start()] if mark["opens"] else ""
        named = re.search(_TAGS, mark[0].lower())
        start, tag = mark.end(), named[0] if named else ""
        if mark["opens"]:
            unclosed.add(tag)
        else:
            unclosed = unclosed - {tag} if tag in unclosed else set()
    return kept if unclosed else kept + reply[start:]
