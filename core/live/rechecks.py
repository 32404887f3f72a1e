"""Make open sockets prove their right again, now. Those that have lost it close.

A recheck travels as a topic of its own, so it crosses processes, and ordinary notices cost no look-up.
"""

from core.live.relay import RECHECK_PREFIX
from core.live.topics import notify


def topic_recheck(topic: str) -> str:
    return f"{RECHECK_PREFIX}{topic}"


def account_recheck(user_id: object) -> str:
    return f"{RECHECK_PREFIX}account.{user_id}"


def recheck_watchers(*topics: str) -> None:
    notify(*map(topic_recheck, topics))


def recheck_accounts(*user_ids: object) -> None:
    notify(*map(account_recheck, user_ids))
