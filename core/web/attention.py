from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """Something on the admin's home page that needs a person, and where to deal with it."""

    text: str
    url: str = ""
    urgent: bool = False
