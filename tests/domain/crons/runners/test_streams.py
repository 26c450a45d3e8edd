import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.crons.runners.journal import READING, Reading, read_lines
from armillary.domain.crons.runners.streams import READERS
from armillary.domain.crons.runners.streams.account import Account
from armillary.domain.crons.runners.streams.telling import event_of, text_of
from armillary_companion.running.privacy import shared_part
from tests.support.hooks import SOURCES
from tests.support.runs import stream

NOW = 1_800_000_000_000
VERDICTS = {
    "claude/full": None,
    "claude/background": None,
    "codex/full": None,
    "gemini/full": None,
    "claude/api-error": "The model's API failed: API Error: 400 mock failure",
    "claude/max-turns": "It ran out of turns.",
    "claude/permissions": "It was denied Bash (4 times). The host decides what a run may use.",
    "codex/api-error": "Codex failed: mock failure",
    "gemini/api-error": "Gemini CLI failed: [API Error: mock failure]",
    "gemini/permissions": "It was denied run_shell_command (3 times). The host decides what a run may use.",
}


def lines_of(rows, kind="row"):
    return [json.dumps({"boot": "b", "tick": 1, "wall": NOW, kind: row}) + "\n" for row in rows]


def read(name, rows=None, more=()):
    reading, lines = Reading(), [*lines_of(stream(name) if rows is None else rows), *more]
    output, events = read_lines(reading, SOURCES[name.partition("/")[0]], "".join(lines), 0, 0, NOW)
    return reading.account, output, events


@pytest.mark.parametrize("name", VERDICTS)
def test_the_stream_decides_even_when_the_agent_exits_0(name):
    assert read(name)[0].fault(0) == VERDICTS[name]


@pytest.mark.parametrize("shared", ["metadata", "outcome"])
@pytest.mark.parametrize("name", VERDICTS)
def test_a_host_that_keeps_the_words_still_gives_the_verdict(name, shared):
    rows = [kept for row in stream(name) if (kept := shared_part(row, shared))]
    account, whole = read(name, rows)[0], read(name)[0]
    assert (account.fault(0) is None) == (VERDICTS[name] is None)
    if shared == "metadata":
        assert (account.session, account.spent) == (whole.session, whole.spent)
    else:
        assert (account.session, any(any(total.tokens) for total in account.spent.values())) == (None, False)
    assert not [word for word in ("cart", "touch", "mock", "/home", "discount", "Done") if word in json.dumps(rows)]


@pytest.mark.parametrize("name", ["claude/full", "codex/full", "gemini/full"])
def test_a_stream_with_no_end_or_a_bad_exit_has_failed(name):
    account = read(name, stream(name)[:-1], lines_of(["Out of memory"], "text"))[0]
    assert account.fault(0) == "The agent exited with status 0 and gave no result: Out of memory"
    assert read(name)[0].fault(3) == "The agent exited with status 3."
    assert read(name)[0].fault(-9) == "The agent was ended by signal 9."


def test_reaching_the_spending_cap_is_a_failure_whatever_the_flag_says():
    result = {"type": "result", "subtype": "error_max_budget_usd", "is_error": False}
    assert read("claude/", [result])[0].fault(0) == "It reached the host's spending cap."


def test_several_results_are_not_summed():
    spent = read("claude/background")[0].spent
    assert sum(total.usd for total in spent.values()) == pytest.approx(
        stream("claude/background")[-1]["total_cost_usd"]
    )


def test_a_run_that_is_cut_short_counts_each_response_once():
    rows = stream("claude/full")[:-1]
    responses = {row["message"]["id"]: row["message"]["usage"] for row in rows if row["type"] == "assistant"}
    spent = read("claude/full", rows)[0].spent
    assert sum(total.tokens.input for total in spent.values()) == sum(u["input_tokens"] for u in responses.values())


def test_the_output_is_what_was_said_and_done():
    assert read("codex/full")[1].splitlines()[:6] == [
        "I will look at the cart.",
        "→ Bash /bin/bash -lc 'cat cart.py'",
        "→ Bash /bin/bash -lc 'echo \"1 test failed\" >&2; exit 3'",
        "✗ Bash failed: 1 test failed",
        "→ apply_patch /home/dev/shop/discount.py",
        "→ apply_patch /home/dev/shop/cart.py",
    ]
    assert "✗ Bash was denied: board says deny\n" in read("claude/permissions")[1]
    assert read("gemini/full")[1].endswith("Added a 10% discount.\n")
    assert "Add a discount" not in read("gemini/full")[1], "an expectation could match the prompt"


@settings(max_examples=20)
@given(st.sampled_from(sorted(VERDICTS)), st.integers(0, 60))
def test_it_does_not_matter_where_a_journal_is_cut(name, cut):
    lines, reading, agent = lines_of(stream(name)), Reading(), SOURCES[name.partition("/")[0]]
    head, tail = "".join(lines[:cut]), "".join(lines[cut:])
    before = read_lines(reading, agent, head, 0, 0, NOW)
    reading = READING.validate_json(READING.dump_json(reading))
    after = read_lines(reading, agent, tail, len(head), 0, NOW)
    assert (reading.account, before[0] + after[0], before[1] + after[1]) == read(name)


def _spoilt(value, random):
    if random.random() < 0.08:
        return random.choice([None, True, -1, 1e30, 2**70, "", "x", [], [[]], {}, {"a": {}}])
    if isinstance(value, dict):
        return {key: _spoilt(item, random) for key, item in value.items()}
    return [_spoilt(item, random) for item in value] if isinstance(value, list) else value


@settings(max_examples=40)
@given(st.sampled_from(sorted(VERDICTS)), st.randoms(use_true_random=True))
def test_a_field_of_any_type_breaks_no_reader(name, random):
    account, reader = Account(), READERS[SOURCES[name.partition("/")[0]]]
    for row in stream(name):
        for step in reader(account, {key: _spoilt(value, random) for key, value in row.items()}):
            json.dumps([text_of(step), event_of(step)])
    assert READING.validate_json(READING.dump_json(Reading(account))).account == account
