"""The cache and the notices, in one process. Elsewhere, the fallbacks would hide it if they did not work."""

import asyncio
import secrets
import socket

import pytest
from channels.layers import get_channel_layer
from django.core.exceptions import ImproperlyConfigured

from core.processes import shared_cache
from core.processes.shared_cache import SharedCache
from tutorproject.server import scaled_settings as scaled


@pytest.fixture(autouse=True)
def _no_outage_yet():
    shared_cache._outage.end()


def test_redis_without_postgresql_is_refused():
    with pytest.raises(ImproperlyConfigured, match="needs PostgreSQL"):
        scaled.require_scaled_set_up("redis://127.0.0.1/0", {"ENGINE": "django.db.backends.sqlite3"})


def test_throttles_go_on_counting_while_redis_is_down():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cache = SharedCache(f"redis://127.0.0.1:{deaf.getsockname()[1]}/0", {})
        assert cache.add("guesses", 0, 60)
        assert [cache.incr("guesses"), cache.incr("guesses"), cache.decr("guesses")] == [1, 2, 1]


@pytest.mark.database
def test_counts_are_kept_in_redis_and_a_lapsed_one_stays_lapsed(redis_url):
    cache = SharedCache(redis_url, {"KEY_PREFIX": secrets.token_hex()})
    with pytest.raises(ValueError, match="not found"):
        cache.incr("guesses")
    cache.add("guesses", 0, 60)
    assert [cache.incr("guesses", 2), cache.decr("guesses", 2), cache.incr("guesses")] == [2, 0, 1]
    assert (cache.shared.get("guesses"), cache.own.get("guesses")) == (1, None)


@pytest.mark.database
def test_a_notice_travels_through_redis_to_other_processes_only(redis_url, settings):
    from core.live import between_processes as notices

    layer = scaled.layer_between_processes(redis_url)
    layer["CONFIG"]["prefix"] = secrets.token_hex()
    settings.CHANNEL_LAYERS = {notices.LAYER: layer}

    async def hear():
        heard = asyncio.ensure_future(anext(notices.listen()))
        async with asyncio.timeout(20):
            while not heard.done():
                notices.publish(["own"])
                notice = {"type": "notice", "topics": ["team.1"], "sender": "another"}
                await get_channel_layer(notices.LAYER).group_send(notices.GROUP, notice)
                await asyncio.wait([heard], timeout=0.05)
        return heard.result()

    assert asyncio.run(hear()) == ["team.1"]
