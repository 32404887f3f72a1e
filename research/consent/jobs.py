from core.jobs import Lease, handler
from research.consent.actions.erasure import ERASE_JOB, carry_out
from research.consent.models import Erasure


@handler(ERASE_JOB)
def run_erasure(lease: Lease) -> None:
    carry_out(Erasure.objects.get(pk=lease.payload["erasure"]), lease=lease)
