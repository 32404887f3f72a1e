"""Removes the reasoning that a model writes into its reply, where its server has not set it apart."""

import re

_TAGS = r"(?:\w+:)?(?:think|thinking|thought|thoughts|reasoning|scratchpad)"
_OPENS = [
    rf"<\s*(?P<opened>{_TAGS})(?:\s[^<>]*)?>",
    r"\[THINK\]",  # Mistral
    r"◁think▷",  # Kimi
    r"<\|(?:think|begin_of_thought|start_thinking)\|>",  # Solar Open, OpenThinker, Command
    r"<\|channel>thought",  # Gemma
    r"<\|channel\|>analysis",  # gpt-oss
]
_CLOSES = [
    rf"<\s*/\s*(?P<closed>{_TAGS})\s*>",
    r"\[/THINK\]",
    r"◁/think▷",
    r"<\|(?:content|end_of_thought|end_thinking)\|>",
    r"<channel\|>",
    # The second is what is left of the first when a server drops the special tokens.
    r"<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>|assistantfinal",
]
_MARKS = re.compile(rf"(?P<opens>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}", re.IGNORECASE)
# What such models then put around the answer itself.
_WRAPPERS = re.compile(
    r"</?(?:answer|response)>|<\|(?:(?:begin|end)_of_solution|(?:start|end)_response|return|end)\|>",
    re.IGNORECASE,
)


def without_thinking(reply: str) -> str:
    """Reasoning that is never closed runs to the end. One that is only closed began before the reply did."""
    if not _MARKS.search(reply):
        return reply
    kept, start, unclosed = "", 0, set[str]()
    for mark in _MARKS.finditer(reply):
        if not unclosed:
            kept = kept + reply[start : mark.start()] if mark["opens"] else ""
        start, tag = mark.end(), (mark["opened"] or mark["closed"] or "").lower()
        if mark["opens"]:
            unclosed.add(tag)
        else:
            unclosed = unclosed - {tag} if tag in unclosed else set()
    return _WRAPPERS.sub("", kept if unclosed else kept + reply[start:]).strip()
