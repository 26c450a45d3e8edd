import asyncio

from armillary.gateway.hub import MAX_WAITING_BYTES, SYNC, Hub, Topic
from armillary.infra import bus
from armillary.infra.schema import ApiModel


class Heard(ApiModel):
    notices: list[int]


def with_hub(render, scenario):
    async def run():
        hub = Hub([Topic("numbers", changes=render)])
        with hub.client(changes=True) as first, hub.client(changes=True) as second:
            async with asyncio.timeout(20), hub.running():
                assert (await first.take(), await second.take()) == (SYNC, SYNC)
                await scenario(first, second)

    asyncio.run(run())


def test_a_burst_is_rendered_together_once_for_all_clients_and_in_order(servers):
    rendered = []

    def render(notices):
        rendered.append(notices)
        return Heard(notices=notices)

    async def scenario(first, second):
        with bus.client().pipeline() as together:
            for number in range(50):
                together.publish("armillary:numbers", str(number))
            together.execute()
        while b"49" not in (frame := await first.take()):
            assert frame is await second.take()

    with_hub(render, scenario)
    assert [number for notices in rendered for number in notices] == list(range(50))
    assert len(rendered) < 50


def test_clients_are_told_to_refetch_after_redis_was_lost(servers):
    async def scenario(first, _second):
        bus.client().client_kill_filter(_type="pubsub")
        assert await first.take() == SYNC
        bus.publish("numbers", 7)
        assert b"[7]" in await first.take()

    with_hub(lambda notices: Heard(notices=notices), scenario)


def test_clients_are_told_to_refetch_when_an_update_cannot_be_made(servers):
    async def scenario(first, _second):
        bus.publish("numbers", "not a number")
        assert await first.take() == SYNC

    with_hub(lambda notices: Heard(notices=notices), scenario)


def test_a_client_that_stops_reading_is_dropped_not_buffered():
    async def run():
        with Hub([]).client(changes=True) as client:
            for _ in range(4):
                client.offer(bytes(MAX_WAITING_BYTES // 2))
            return await client.take()

    assert asyncio.run(run()) is None
