import threading

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.language.scheduler import BATCH_CHARACTERS, Scheduler, gather, split


@given(st.lists(st.integers(0, 1200), max_size=40), st.integers(1, 4))
def test_batches_hold_each_item_once_and_stay_small_with_their_padding(lengths, threads):
    batches = list(
        split([("q" * (length // 2), "p" * (length - length // 2)) for length in lengths], threads)
    )
    assert sorted(position for batch in batches for position in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[at] for at in batch) <= BATCH_CHARACTERS


def test_even_a_small_request_is_spread_over_every_thread():
    together = threading.Barrier(4, timeout=60)

    def network(batch):
        together.wait()
        return np.array([int(text) for text in batch])

    batches = Scheduler(4).submit(network, list("01234567"), (False, 0))
    assert gather(batches).tolist() == list(range(8))
