"""Runs harmless scripts in real bash in a scratch folder. The kernel says which files were opened and changed."""

import ctypes
import os
import struct
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest

from armillary.domain.shell.reader import read_script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")

FILES = ["a.txt", "b.txt", "c d.txt", "list", "src/a.txt", "src/m.py", "src/deep/a.txt", "out/keep"]
OPENED, CHANGED, IS_FOLDER = 0x20, 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200, 0x40000000

DETERMINED = [
    "cat a.txt | head -1; tail -n 1 'c d.txt'; wc -l < b.txt",
    "cd src && echo x > new && cd deep && cat a.txt ../m.py",
    "(cd src; cat a.txt); cat b.txt; { cd src/deep; } ; cat a.txt",
    "pushd src; cat m.py; popd; cat a.txt; cd out; cd -; cat b.txt",
    "cd src | true; cd out & wait; cat a.txt",
    'F="c d.txt"; cp "$F" "out/${F%.txt}.md"; L="a.txt b.txt"; cat $L',
    'A=(a.txt "c d.txt"); for f in "${A[@]}"; do cp "$f" out/; done',
    "for i in $(seq -w 9 10); do touch out/$i; done; for ((i=1;i<=2;i++)); do : > n$((i*2)); done",
    "touch out/{a,b{1,2}}.{x,y} out/{08..10} out/{z} out/'{p,q}'",
    "P=src/deep/a.txt; touch ${P##*/}1 ${P%/*}/2 ${P/a.t/3} ${P:4:4}4 $(basename $P .txt)5",
    "cat > new <<'EOF'\nrm a.txt $(rm b.txt)\nEOF",
    "cat <<EOF 2>&1 | tee new && rm list\n$(cat a.txt) `cat b.txt` \\$(cat src/m.py)\nEOF",
    "cat <<-A > one; cat <<B > two\n\trm a.txt\n\tA\nrm b.txt\nB",
    "export D=src; E=out; bash -c 'cd $D; rm \"$1\"' _ m.py; sh <<< 'cat a.txt'; eval \"touch $E/e\"",
    "f() { local d=$1; shift; for x; do cp $x $d/; done; }; f out a.txt b.txt; g() { rm list; }",
    "env -C src timeout 5 nice -n 1 cat a.txt; command cat b.txt; time cat list",
    "echo a.txt b.txt | xargs -n 1 cat; printf '%s\\n' p q | xargs -I % touch out/%",
    "grep -A 1 -e a.txt b.txt; grep -f list a.txt; grep -c list src/m.py",
    "sed -i.old s/x/y/ a.txt; sed -n 1p b.txt; awk -v a=list '{print}' src/m.py",
    "sort -k 1 -o out/s a.txt; uniq b.txt out/u; cut -d , -f 1 list; diff <(cat src/m.py) src/a.txt",
    "mv a.txt out/; ln -s b.txt link; chmod 600 list; truncate -s 0 b.txt",
    "tar cf out/t.tar a.txt; gzip b.txt; dd if=list of=out/d",
    "echo 'x > a.txt' \"; rm b.txt\" \\> list # > src/m.py\n[[ a > b ]]; (( 1 > 2 )); echo x >| new 2>&1",
    "false && rm a.txt; true || rm b.txt; cat list; exit; rm list",
    "python3 -I - b.txt <<'E'\nimport os, shutil, sys\nfrom pathlib import Path\nshutil.copy(sys.argv[1], 'out/c')\n"
    "os.chdir('src')\nfor n in ('x', 'y'):\n    (Path('deep') / f'{n}.md').write_text(open('m.py').read())\nE",
]
PARTLY = [
    "if grep -q x a.txt; then rm b.txt; else rm list; fi; cat src/m.py",
    "case $RANDOM in x) rm a.txt;; *) rm b.txt;; esac; cat a.txt || cat list",
    'for f in *.txt; do cp "$f" out/; done; rm src/*.py',
    "for f in a.txt b.txt; do [ -f $f ] && break; cat $f; done; cat list",
    "grep -r x src; [ -f list ] && exit; rm a.txt",
]


def observe(script, folder):
    """The files that were only read, and those that were written."""
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x\n")
    libc = ctypes.CDLL(None)
    watcher = libc.inotify_init1(os.O_NONBLOCK)
    assert watcher >= 0
    folders = {(folder / name).parent for name in FILES}
    watched = {libc.inotify_add_watch(watcher, bytes(each), OPENED | CHANGED): each for each in folders}
    env = {"PATH": f"{sys.prefix}/bin:/usr/bin:/bin", "HOME": str(folder)}
    subprocess.run(["bash", "-c", script], cwd=folder, env=env, capture_output=True, input=b"", timeout=60)
    events, opened, changed = os.read(watcher, 1 << 20), set(), set()
    os.close(watcher)
    while events:
        watch, mask, _, length = struct.unpack_from("iIII", events)
        name, events = events[16 : 16 + length].rstrip(b"\0").decode(), events[16 + length :]
        is_seds_own = fnmatchcase(name, "sed??????")
        if name and not mask & IS_FOLDER and not is_seds_own:
            (changed if mask & CHANGED else opened).add(str(watched[watch] / name))
    return opened - changed, changed


@pytest.mark.parametrize("script", DETERMINED)
def test_a_determined_script_uses_exactly_the_files_predicted(script, tmp_path):
    found = read_script(script, str(tmp_path), str(tmp_path))
    written = {use.path for use in found.uses if use.access == "write"}
    assert ({use.path for use in found.uses} - written, written) == observe(script, tmp_path)
    assert (found.unnamed, found.unread, found.unknown_commands) == (0, 0, 0)


@pytest.mark.parametrize("script", PARTLY)
def test_what_is_certain_happened_and_what_happened_was_foreseen(script, tmp_path):
    uses = read_script(script, str(tmp_path), str(tmp_path)).uses
    read, written = observe(script, tmp_path)
    for use in (use for use, certain in uses.items() if certain and not use.pattern):
        assert use.path in (written if use.access == "write" else read | written)
    for access, paths in (("read", read), ("write", written)):
        for path in paths:
            assert any(use.access == access and fnmatchcase(path, use.path) for use in uses)
