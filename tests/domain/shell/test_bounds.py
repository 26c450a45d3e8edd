import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.shell.findings import MAX_USES
from armillary.domain.shell.paths import GLOB, UNKNOWN
from armillary.domain.shell.reader import read_argv, read_script
from armillary.domain.shell.verbs import VERBS

HUGE = {
    "long": "a" * 300_000,
    "many commands": "a;" * 30_000,
    "brackets": "(" * 5_000 + "a" + " )" * 5_000,
    "substitutions": "$(" * 5_000 + ")" * 5_000,
    "arrays": "a=(" * 5_000,
    "pipeline": "a|" * 5_000 + "a",
    "doubling": "a=xx;" + "a=$a$a;" * 100,
    "doubling array": "a=(x);" + 'a=("${a[@]}" "${a[@]}");' * 100,
    "loops": "for a in {1..200}; do " * 4 + "touch $a" + "; done" * 4,
    "recursion": "f() { f; f; }; f",
    "eval": "a='eval $a'; eval $a",
    "wrappers": "sudo " * 5_000 + "rm a",
    "python doubling": 'python -c \'a="x"\n' + "a=a+a\n" * 100 + "'",
    "python loops": "python -c '" + "".join(" " * n + "for a in range(200):\n" for n in range(5)) + "     open(a)'",
    "python depth": "python -c '" + "-" * 50_000 + "1'",
}
MARKS = "; && || | & ( ) { } [[ ]] (( )) $( ` ' \" \\ < > << <<< <( ${ $a a=b a=( ~ * {1..3} {a,b} # é ² - -- -c -i"
WORDS = "if then else fi for in do done while case esac ;; function time ! E cat cd eval bash python ssh xargs"
PIECES = [*MARKS.split(), *WORDS.split(), "\n", " ", " ", "\0", UNKNOWN, GLOB]
ARGUMENTS = ["", "-", "--", "a", "b.py", "/", "h:", "²", UNKNOWN, f"{GLOB}*", "run", "exec", "cp", "{}", ";"]
ARGUMENTS += [f"-{letter}" for letter in "cefimnoptxCIO"]


@pytest.mark.parametrize("name", HUGE)
def test_work_on_a_huge_script_stops_and_is_counted(name):
    found = read_script(HUGE[name], "/a")
    assert found.unread
    assert len(found.uses) <= MAX_USES


def test_too_many_alternatives_are_counted_as_unnamed():
    found = read_script("touch {1..999999999} " + "{a,b}" * 40, "/a")
    assert (found.uses, found.unnamed) == ({}, 2)


def assert_paths_are_whole(found):
    for use in found.uses:
        assert use.path.startswith(("/", "~")) or use.path[1] == ":"
        assert not {UNKNOWN, GLOB, "\0", "\n"} & set(use.path + (use.machine or ""))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["", " "]))
def test_any_text_is_read_without_error(pieces, gap):
    assert_paths_are_whole(read_script(gap.join(pieces), "/a", "/h"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(ARGUMENTS), max_size=5))
def test_every_command_takes_any_arguments(arguments):
    for name in VERBS:
        assert_paths_are_whole(read_argv([name, *arguments], "/a"))
