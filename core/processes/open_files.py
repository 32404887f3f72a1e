import sys
from contextlib import suppress

# A device holds a socket and a connection or two. The usual limits, 256 and 1,024, are a few classrooms.
WANTED = (65_536, 10_240)  # macOS may refuse the first.


def allow_many_sockets() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in WANTED:
        with suppress(ValueError, OSError):
            if 0 <= soft < wanted:
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
            return
