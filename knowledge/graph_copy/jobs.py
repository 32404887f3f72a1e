from contextlib import suppress

from core.jobs import Lease, handler
from knowledge.graph_copy import bolt
from knowledge.graph_copy.actions import COPY_JOB, rebuild_copy, up_to_date_copy


@handler(COPY_JOB)
def run_copy(lease: Lease) -> None:
    if bolt.is_configured() and not up_to_date_copy():
        # An outage is recorded for the home page, and a later query asks for another try.
        with suppress(bolt.Unavailable):
            rebuild_copy()
