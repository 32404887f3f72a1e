"""What each of a topic's sockets is sent. Every one proves its right again before it is sent anything."""

import json
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Protocol

from django.contrib.auth import SESSION_KEY as ACCOUNT_SESSION_KEY
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone, translation

from core.database.rows import fetch
from core.live.pages import SharedFragment
from core.live.revisions import State, state_of
from core.web.sessions import SessionStore

# A fragment that would make a larger message is fetched instead.
MAX_MESSAGE_BYTES = 512 * 1024


class Subject(Protocol):
    """What a page shows: a team, a learner or a classroom."""

    @property
    def topic(self) -> str: ...


@dataclass(eq=False)
class Watcher:
    """One open socket."""

    session_key: str
    # Called with a request and the route's arguments. It gives None to a caller who may watch nothing.
    find_subject: Callable[..., Subject | None]
    arguments: dict[str, Any]
    fragment: SharedFragment | None
    language: str
    topic: str = ""
    has_account: bool = False
    checked_at: float = 0
    # What it was last told.
    state: State | None = None


@dataclass(frozen=True)
class Update:
    state: State
    messages: dict[Watcher, str]
    refused: list[Watcher]


def update_for(topic: str, watchers: Collection[Watcher]) -> Update:
    state = state_of(topic)  # Before the data, as in `render_live`.
    subjects = subjects_of(watchers)
    update = Update(state, {}, [])
    written: dict[object, str] = {}
    for watcher in watchers:
        subject = subjects.get(watcher)
        if subject is None or subject.topic != topic:
            update.refused.append(watcher)
        elif watcher.state != state:
            alike = watcher.fragment, watcher.language, watcher.state and watcher.state.revision
            if alike not in written:
                written[alike] = _within_limit(_message(watcher, subject, state))
            update.messages[watcher] = written[alike]
    return update


def subjects_of(watchers: Collection[Watcher]) -> dict[Watcher, Subject | None]:
    """By their sessions as now stored. A team's devices hold equal sessions, which need one look-up."""
    sessions = _sessions([watcher.session_key for watcher in watchers])
    found: dict[object, Subject | None] = {}
    subjects = {}
    for watcher in watchers:
        session = sessions.get(watcher.session_key, {})
        watcher.has_account, watcher.checked_at = ACCOUNT_SESSION_KEY in session, time.monotonic()
        alike = watcher.find_subject, repr((watcher.arguments, session))
        if alike not in found:
            found[alike] = watcher.find_subject(_request_with(session), **watcher.arguments)
        subjects[watcher] = found[alike]
    return subjects


def _sessions(keys: list[str]) -> dict[str, dict[str, Any]]:
    stored = fetch(
        "SELECT session_key, session_data FROM django_session"
        f" WHERE expire_date > %s AND session_key IN ({', '.join(['%s'] * len(keys))})",
        connection.ops.adapt_datetimefield_value(timezone.now()),
        *keys,
    )
    return {key: SessionStore().decode(data) for key, data in stored}


def _request_with(session: dict[str, Any]) -> HttpRequest:
    request = HttpRequest()
    request.session = SessionStore()
    request.session.update(session)
    return request


def _within_limit(message: dict[str, str]) -> str:
    text = json.dumps(message, ensure_ascii=False)
    return text if len(text.encode()) <= MAX_MESSAGE_BYTES else json.dumps({"revision": message["revision"]})


def _message(watcher: Watcher, subject: Subject, state: State) -> dict[str, str]:
    """A page takes HTML only if it holds the revision named in `after`. Otherwise it fetches."""
    fragment, earlier = watcher.fragment, watcher.state
    if fragment and earlier:
        message = {"revision": state.revision, "after": earlier.revision}
        with translation.override(watcher.language):
            changed = state.parts_changed_since(earlier)
            if changed and (parts := fragment.parts(subject, changed)) is not None:
                return {**message, "parts": parts}
            if (whole := fragment.whole(subject)) is not None:
                return {**message, "whole": whole}
    return {"revision": state.revision}
