import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.briefing.checks import Ledger, judge
from armillary.domain.briefing.runs import runs_of

ROOT = "/home/dev/shop"
RED, GREEN = "=== 1 failed, 4 passed in 0.1s ===", "5 passed in 0.1s"


def locate(path):
    return "." if path == ROOT else path.removeprefix(ROOT + "/") if path.startswith(ROOT + "/") else None


def verdict(command, exit_code, output=""):
    return judge(runs_of(command, ROOT, "/home/dev"), exit_code, output, locate)


def failing(*history):
    ledger = Ledger()
    return [check.shown for ran in reversed(history) for check in ledger.standing(verdict(*ran))]


@pytest.mark.parametrize(
    ("failed", "passed"),
    [
        ("pytest", "pytest -q"),
        ("pytest tests/a.py::test_one -x", "uv run python -m pytest tests/a.py"),
        ("pytest tests/a.py -k cart", "CI=1 timeout 60 .venv/bin/pytest -n 4 --tb short"),
        (f"pytest {ROOT}/tests/a.py", "cd tests && pytest"),
        ("npm test", "npm run test"),
        ("cd web && npm run build", "cd ~/shop/web; npm ci && npm run build && echo done"),
        ("go test ./cart", "go test ./..."),
        ("make test", ["bash", "-lc", "make -j4 test"]),
    ],
)
def test_a_pass_of_the_same_or_more_puts_a_failure_right(failed, passed):
    assert failing((failed, 1))
    assert failing((failed, 1), (passed, 0)) == []
    assert failing((passed, 0), (failed, 1))


@pytest.mark.parametrize(
    ("failed", "passed"),
    [
        ("pytest", "pytest tests/a.py"),
        ("pytest", "pytest -k cart"),
        ("pytest", "pytest --collect-only"),
        ("pytest", "pytest --version"),
        ("pytest tests/ab.py", "pytest tests/a"),
        ("pytest", "pytest || true"),
        ("pytest", "true || pytest"),
        ("pytest", "pytest | tail -1"),
        ("pytest", "pytest; echo done"),
        ("pytest", "pytest &"),
        ("pytest", "echo $(pytest)"),
        ("pytest", "if pytest; then echo yes; fi"),
        ("pytest", "cd /tmp/other && pytest"),
        ("pytest", "ssh box pytest"),
        ("make test", "make"),
        ("npm test", "npm run build"),
        ("cd web && npm test", "npm test"),
    ],
)
def test_a_narrower_different_or_unproven_pass_does_not(failed, passed):
    assert len(failing((failed, 1), (passed, 0))) == 1


def test_targets_may_pass_one_at_a_time():
    assert failing(("pytest a.py b.py", 1), ("pytest a.py", 0)) == ["pytest a.py b.py"]
    assert failing(("pytest a.py b.py", 1), ("pytest a.py", 0), ("pytest b.py", 0)) == []


@pytest.mark.parametrize(
    ("red", "green"),
    [
        (RED, GREEN),
        ("\x1b[31m2 errors in 0.3s\x1b[0m", "== 3 passed, 1 xfailed in 1s =="),
        ("Tests:       1 failed, 2 passed, 3 total", "Tests:       3 passed, 3 total"),
        ("      Tests  1 failed | 2 passed (3)", "      Tests  3 passed (3)"),
        ("FAILED (failures=1)", "Ran 3 tests\r\n\r\nOK\r\n"),
        ("test result: FAILED. 1 passed; 1 failed", "test result: ok. 2 passed; 0 failed"),
        ("ok  \tshop/a\nFAIL\tshop/b", "ok  \tshop/a"),
    ],
)
@pytest.mark.parametrize(("command", "code"), [("make test 2>&1 | tail -5", 0), ("make test", None)])
def test_where_the_exit_code_is_hidden_the_runners_summary_decides(command, code, red, green):
    assert failing((command, code, red)) == ["make test"]
    assert failing((command, code, red), (command, code, green)) == []


@pytest.mark.parametrize(
    "ran",
    [("grep x y", 1), ("pytest", 127), ("pytest", 130), ("pytest -k no", 5), ("pytest | grep F", 1), ("pytest", None)],
)
def test_what_is_no_check_or_never_ran_has_not_failed(ran):
    assert failing(ran) == []


def test_blame_in_a_chain_falls_on_what_may_have_failed():
    assert failing(("make build && pytest", 2)) == ["make build", "pytest"]
    assert failing(("make build && pytest", 1, RED)) == ["pytest"]
    assert failing(("pytest && mypy", 1, GREEN)) == ["mypy"]
    assert failing(("pytest && git commit -m x", 1, GREEN)) == []
    assert failing(("pytest --cov-fail-under=90", 1, GREEN)) == ["pytest --cov-fail-under"]


def test_a_repeated_failure_is_told_once_and_without_the_hosts_folders_or_values():
    command = f"KEY=abc {ROOT}/.venv/bin/pytest {ROOT}/tests/a.py --db=postgres://x --ignore /home/dev/y -k cart"
    assert failing((command, 1), (command, 1)) == ["pytest tests/a.py --db --ignore -k cart"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"|;&()'\"$\n\0", "&&", "||", "pytest", "cd", "..", "-k", "make", "x", "\ud800"])))
def test_any_command_can_be_judged_and_its_own_pass_puts_it_right(words):
    command = " ".join(words)
    assert failing((command, 1), (command, 0)) == []
