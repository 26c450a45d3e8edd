import asyncio
import gzip
import json

import pytest

from armillary.domain.hosts import batches
from armillary.domain.hosts.batches import read_batch
from armillary.domain.hosts.contact import skew_of
from armillary.domain.hosts.protocol import Contact
from armillary.infra.errors import InvalidInputError, TooLargeError, UnavailableError
from armillary.ingest.hosts import store_all_possible
from tests.support.hooks import hook

NOW = 1_800_000_000_000


def line(**changes):
    event = {"id": "1", "source": "claude-code", "boot": "b", "tick": 1, "wall": NOW, "payload": hook("Stop")}
    return json.dumps(event | changes).encode() + b"\n"


def read(*lines, skew=0):
    return read_batch(b"".join(map(gzip.compress, lines)), 2, skew, NOW)


def test_bad_events_are_counted_and_their_neighbours_kept():
    bad = [
        b"{\n",
        b"[" * 100_000 + b"\n",
        b"7\n",
        line(id="\0"),
        line(source="No!"),
        line(tick=2**63),
        line(payload=[]),
    ]
    batch = read(line(id="a", future=1), *bad, line(id="b"))
    assert ([event.event_id for event in batch.events], batch.unreadable) == (["a", "b"], len(bad))


def test_what_a_host_sends_is_scrubbed_again():
    repo = {"root": "/a\0", "remote": "https://me:hunter2@a/b"}
    (event,) = read(line(payload=hook("Stop", api_key="12345678"), repo=repo)).events
    assert (event.payload["api_key"], event.repo.root) == ("[redacted]", "/a\ufffd")
    assert "hunter2" not in event.repo.remote


@pytest.mark.parametrize(
    ("wall", "skew", "at"),
    [
        (NOW - 5, 0, NOW - 5),
        (NOW + 59_000, 60_000, NOW - 1_000),
        (NOW + 500, 0, NOW),
        (9, 0, NOW),
        (9, 10 - NOW, NOW - 1),
    ],
)
def test_an_events_time_is_corrected_for_skew_and_is_never_in_the_future(wall, skew, at):
    (event,) = read(line(wall=wall), skew=skew).events
    assert (event.wall, event.at) == (wall, at)


def test_a_small_skew_is_none():
    assert [skew_of(Contact(sent_at=NOW + ahead), NOW) for ahead in (-1_999, 1_999, -5_000)] == [0, 0, -5_000]


def test_a_batch_past_a_limit_or_cut_short_is_refused_whole():
    assert read(b"1\n" * batches.MAX_EVENTS).unreadable == batches.MAX_EVENTS
    for body in (b"1\n" * (batches.MAX_EVENTS + 1), b" " * (batches.MAX_DECOMPRESSED + 1)):
        with pytest.raises(TooLargeError):
            read(body)
    for body in (line(), gzip.compress(line())[:-4]):
        with pytest.raises(InvalidInputError):
            read_batch(body, 2, 0, NOW)


class Picky:
    def __init__(self, error):
        self.error, self.stored = error, []

    async def store(self, events):
        if any(event.event_id == "bad" for event in events):
            raise self.error
        self.stored += [event.event_id for event in events]


def test_an_event_that_cannot_be_stored_fails_alone_but_an_outage_fails_all():
    events, writer = read(*(line(id=name) for name in ("a", "bad", "b", "c"))).events, Picky(KeyError())
    assert (asyncio.run(store_all_possible(writer, events)), writer.stored) == (1, ["a", "b", "c"])
    with pytest.raises(UnavailableError):
        asyncio.run(store_all_possible(Picky(UnavailableError()), events))
    with pytest.raises(KeyError):
        asyncio.run(store_all_possible(writer, events[1:2]))
