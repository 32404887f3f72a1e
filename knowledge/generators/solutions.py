"""Putting a worked solution together."""

from knowledge.generators.base import Words, both


def worked(*steps: Words) -> tuple[str, str]:
    """A step on each line."""
    korean, english = zip(*map(both, steps), strict=True)
    return "\n".join(korean), "\n".join(english)
