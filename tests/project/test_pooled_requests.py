import asyncio
import threading

import pytest

from tutorproject.pooled_requests import Queue


def test_calls_take_turns_until_one_runs_out_of_patience():
    asyncio.run(take_turns())


async def take_turns():
    order, opened = [], threading.Event()

    def call(number):
        order.append(number)
        opened.wait(0.01)
        order.append(number)

    patient = Queue("patient", at_once=1, patience=60, threads=3)
    await asyncio.gather(*(patient.run(call, number) for number in range(3)))
    assert order == [0, 0, 1, 1, 2, 2]
    with pytest.raises(ZeroDivisionError):
        await patient.run(divmod, 1, 0)

    hasty = Queue("hasty", at_once=1, patience=0.01, threads=2)
    assert await asyncio.gather(hasty.run(opened.wait, 10), hasty.run(opened.set)) == [True, None]
