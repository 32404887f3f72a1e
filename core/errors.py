"""The exceptions with which an action refuses. Pages, the admin and commands show the same message."""

from http import HTTPStatus


class Refusal(Exception):
    """A request that cannot be carried out, with one sentence that names the cause."""

    status = HTTPStatus.BAD_REQUEST

    def __init__(self, message: object) -> None:
        super().__init__(str(message))


class Forbidden(Refusal):
    status = HTTPStatus.FORBIDDEN


class Conflict(Refusal):
    """The request was well formed, but things have moved on since the caller last looked."""

    status = HTTPStatus.CONFLICT


class NotNow(Conflict):
    """The same request will be taken once a passing state, such as a pause, is over."""


class Throttled(Refusal):
    status = HTTPStatus.TOO_MANY_REQUESTS
