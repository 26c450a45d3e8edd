from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.flows.flow import session_flow
from armillary.domain.flows.listing import list_flows
from armillary.domain.flows.timeline import GAP_MS, breaks_between, lanes_for, segments_of
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import bash, capture, hook, spawn


def flow_of(session):
    with transaction() as db:
        return session_flow(db, session).model_dump()["flow"]


def test_each_call_lies_in_the_span_of_its_agent_and_a_failure_adds_a_tick(database):
    source, payloads = capture("claude/full")
    store(spooled(payloads, source))
    flow = flow_of(payloads[0]["session_id"])
    review, survey = flow["spans"]
    assert (flow["lanes"], review["lane"], survey["lane"]) == (3, 1, 2)
    assert [tick["tool"] for tick in flow["ticks"] if tick["agentId"] == survey["id"]] == ["Bash", "Read", "Read"]
    assert all(
        survey["start"] < tick["ts"] < survey["end"] for tick in flow["ticks"] if tick["agentId"] == survey["id"]
    )
    assert [tick["tool"] for tick in flow["ticks"] if "isError" in tick] == ["Bash", "Read"]
    assert [prompt["text"] for prompt in flow["prompts"]] == ["Add a discount to the cart"]


def test_a_working_subagent_is_live_until_it_has_been_silent_too_long(database):
    store(
        spooled([spawn("PreToolUse", "1", "now")]), spooled([spawn("PreToolUse", "1", "old")], began=now_ms() - 10**7)
    )
    (live,), (silent,) = flow_of("now")["spans"], flow_of("old")["spans"]
    assert (live["live"], live["end"], "live" in silent, silent["end"]) == (True, None, False, silent["start"])


def test_idle_gaps_are_folded(database):
    first = spooled(
        [hook("UserPromptSubmit"), bash("PreToolUse", "1"), hook("Stop")], began=now_ms() - 10**6, step=1000
    )
    second = spooled([hook("UserPromptSubmit"), hook("Stop")], began=first[-1].at + 600_000, step=500, reboot_at=0)
    store(first + second)
    flow = flow_of("s")
    assert (flow["activeMs"], flow["breaks"]) == (2500, [{"at": first[-1].at, "skippedMs": 600_000}])


def test_pages_hold_each_session_with_work_once_the_latest_first(database):
    began = now_ms()
    store(*(spooled([bash("PreToolUse", "1", f"s{n}")], began=began + n // 2) for n in range(5)))
    store(spooled([hook("UserPromptSubmit", "talk-only")]))
    seen, after = [], None
    for _ in range(3):
        with transaction() as db:
            page = list_flows(db, 2, after)
        seen, after = seen + [row.session_id for row in page.sessions], page.next
    assert (seen, after) == (["s4", "s3", "s2", "s1", "s0"], None)


@given(st.lists(st.tuples(st.integers(0, 30), st.none() | st.integers(0, 10)), max_size=12))
def test_spans_in_one_lane_never_overlap(raw):
    spans = sorted(((start, None if n is None else start + n) for start, n in raw), key=lambda span: span[0])
    for ((_, end), lane), ((start, _), other_lane) in combinations(zip(spans, lanes_for(spans), strict=True), 2):
        assert lane != other_lane or (end is not None and end <= start)


@given(st.lists(st.integers(0, 10 * GAP_MS), min_size=1))
def test_active_and_skipped_time_add_up_to_the_whole(moments):
    segments = segments_of(moments)
    skipped = [gap.skipped_ms for gap in breaks_between(segments)]
    assert segments[-1].v_end + sum(skipped) == max(moments) - min(moments)
    assert all(gap > GAP_MS for gap in skipped)
