"""Links in a document are removed before its text reaches a chat model or a pupil."""

import re

LINK = re.compile(
    r"(?:[a-z][a-z0-9+.-]{1,12}://|www\.|javascript:|mailto:)[^\s)\]가-힣]*"
    r"|(?<![a-z0-9@.-])[a-z0-9][a-z0-9@.-]{0,80}\.(?:com|net|org|kr|io|ly|me|co|info|xyz|app|site|example|test)"
    r"(?![a-z])(?:/[^\s)\]가-힣]*)?",
    re.IGNORECASE,
)


def without_links(text: str) -> str:
    return LINK.sub("…", text)
