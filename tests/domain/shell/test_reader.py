"""Each case is a command, the files that it only reads, and those that it writes. The labels are model-labelled."""

import posixpath

import pytest

from armillary.domain.shell.findings import Use
from armillary.domain.shell.reader import read_script

CWD = "/home/dev/shop"


def read(script, cwd=CWD, home="/home/dev"):
    return read_script(script, cwd, home)


def check(script, reads, writes):
    uses = [use for use in read(script).uses if use.machine is None and not use.pattern]
    written = {use.path for use in uses if use.access == "write"}
    expected = [{posixpath.normpath(posixpath.join(CWD, p)) for p in paths.split()} for paths in (reads, writes)]
    assert [{use.path for use in uses} - written, written] == expected


def cases(*rows):
    return pytest.mark.parametrize(("script", "reads", "writes"), rows)


@cases(
    ("cd api && echo done > out/status.txt", "", "api/out/status.txt"),
    ("(cd docs && cat intro.md); cat README.md", "docs/intro.md README.md", ""),
    ("{ cd docs; }; cat a", "docs/a", ""),
    ("cd a; cd ../b; cd -; cat f", "a/f", ""),
    ("pushd a >/dev/null && cat f && popd && cat g", "a/f g", ""),
    ("cd && cat .bashrc ~/.zshrc $HOME/x '~/y'", "../.bashrc ../.zshrc ../x ../~/y", ""),
    ("cd a || exit 1; cat f", "a/f", ""),
    ("cd a | true; cd b & cat f; x=$(cd c; cat g)", "f c/g", ""),
    ('cd "$(mktemp -d)" && touch scratch.txt', "", ""),
    ("cd $WHERE; cat a /etc/b; cd /srv; cat c", "/etc/b /srv/c", ""),
    ("[ -d a ] && cd a; cat f", "", ""),
    ("[ -d a ] && cd a && cat f", "a/f", ""),
    ("if x; then cd a; else cd b; fi; cat f", "", ""),
    ("while x; do cat f; cd ..; done", "", ""),
    ("cd $(git rev-parse --show-toplevel) && cat f", "", ""),
    ("env -C a cat f; sudo -D b cat f; cat f", "a/f b/f f", ""),
)
def test_the_folder_is_followed_and_is_never_stale(script, reads, writes):
    check(script, reads, writes)


@cases(
    ('F=a.txt; D=out; cp "$F" ${D}/${F%.txt}.md', "a.txt", "out/a.md"),
    ("export D=x; bash -c 'cat $D/a'; E=y; bash -c 'cat $E/b'", "x/a", ""),
    ("D=x bash -c 'cat $D/a'; cat $D/b; F=c cat $F", "x/a", ""),
    ('L="a b"; rm $L', "", "a b"),
    ('A=(a b); A+=(c); rm "${A[@]}"; cat ${A[1]}x', "bx", "a b c"),
    ("F=a; read F; cat $F; G=b; G=$(date); cat $G", "", ""),
    ("F=a; if x; then F=b; fi; cat $F", "", ""),
    ("F=a; (F=b); cat $F", "a", ""),
    ("cat ${UNSET:-a}; E=; cat ${E:-b}", "b", ""),
    ("P=src/a.py; cat $(dirname $P)/b $(basename $P .py) `pwd`/c ${P##*/} ${P/src/lib}", "src/b a c a.py lib/a.py", ""),
    ("cp a.conf{,.bak}; touch f{1..2}.{x,y}", "a.conf", "a.conf.bak f1.x f1.y f2.x f2.y"),
    ("for f in a b; do cp $f.conf /etc/shop/$f.conf; done", "a.conf b.conf", "/etc/shop/a.conf /etc/shop/b.conf"),
    ("for i in $(seq 2); do touch p$i; done; for ((i=0;i<2;i++)); do touch q$((i+1)); done", "", "p1 p2 q1 q2"),
    ("for d in a b; do (cd $d && rm f); done", "", "a/f b/f"),
    ("for f in $(ls); do rm $f; echo $f >> log; done", "", "log"),
    ("while read f; do rm $f; done < list", "list", ""),
    ("printf '%s\\n' a b | while IFS= read -r f; do rm $f; done", "", "a b"),
    ("i=0; while x; do touch f$i; i=$((i+1)); done", "", ""),
    ("f() { local x=$1; rm $x; }; x=k; f a; cat $x; g() { rm never; }", "k", "a"),
    ("case $x in a|b) rm c;; *) cat d;; esac > e", "d", "c e"),
    ("false && rm a; true || rm b; exit; rm c", "", ""),
    ("make && exit 0; cat log", "log", ""),
    ("until x; do cat a; done; select y in b; do cat c; done; function f { cat d; }; f", "a c d", ""),
)
def test_variables_loops_and_functions_are_followed(script, reads, writes):
    check(script, reads, writes)


@cases(
    ("x <a >b 2>>c &>d 2>&1 >&2 3>&- >|e 2>/dev/null", "a", "b c d e"),
    ("> a; : > b; cat c 2>/dev/null d", "c d", "a b"),
    ("cat > notes.txt <<'EOF'\nrm important.txt $(rm x)\nEOF", "", "notes.txt"),
    ("cat <<EOF > a && rm b\n$(cat c) > d\nEOF\nrm e", "c", "a b e"),
    ("cat <<'EOF' 2>&1 | tee a\nx\nEOF", "", "a"),
    ("cat <<-A <<B; rm a\n\trm x\n\tA\nrm y\nB\nrm b", "", "a b"),
    ("git commit -m \"$(cat <<'EOF'\nDon't (rm a) > b\nEOF\n)\"", "", ""),
    ("echo 'a > b' \"c; rm d\" \\> e # > f", "", ""),
    ("echo a > f\n\\rm x; cat a\\\nb \\\n c", "ab c", "f x"),
    ("[[ a > b && -f c ]] && (( d > e )); echo $((1<<2))", "", ""),
    ("diff <(sort a) <(sort b) > >(tee c); x=$(<d); grep y <<< e", "a b d", "c"),
    ("x && { cat a; } > b | tee c; time (cat d) 2> e", "a d", "b c e"),
    ("cat é/日本.md $'a\\x62'", "é/日本.md ab", ""),
)
def test_redirects_and_heredocs_are_told_from_text(script, reads, writes):
    check(script, reads, writes)


@cases(
    ("cd api && bash -c \"sed -i 's/a/b/' src/geo.ts\"", "", "api/src/geo.ts"),
    ("bash -lc 'cd a; cat f'; sh -euo pipefail -c 'rm $1' _ g; cat h", "a/f h", "g"),
    ("bash <<'EOF'\nrm a\nEOF\necho 'rm b' | sh; eval 'rm c'", "", "a b c"),
    ("sudo -u www timeout -s KILL 5 nice -n 5 env A=1 nohup /bin/rm a", "", "a"),
    ("bash run.sh arg.txt; ./deploy.sh x.txt; source .env; command -v cat", "run.sh deploy.sh .env", ""),
    ("echo a b | xargs rm; ls | xargs -I{} cp {} c/{}; xargs rm < list", "list", "a b"),
    ("find . -name a.py -exec sed -i s/a/b/ {} + -o -delete", "", ""),
    (
        "uv run --with x python a.py; npx prettier --write b.ts; python3.12 -m pytest t/c.py::d -k e.f",
        "a.py t/c.py",
        "b.ts",
    ),
    ("uv run a.py; uv run -m pytest b.py", "a.py b.py", ""),
    ("./cat a; frobnicate b.txt", "", ""),
)
def test_nested_shells_and_wrappers_are_seen_through(script, reads, writes):
    check(script, reads, writes)


@cases(
    ("grep -n 'cart.py' setup.cfg 2>/dev/null", "setup.cfg", ""),
    (
        "grep -A 3 -e a.py -f pats --include '*.c' b; grep -rn x.py src c.py; rg -g '*.py' -t py y.z d.py",
        "pats b c.py d.py",
        "",
    ),
    ("grep $FLAGS word a", "a", ""),
    ("head -n 5 a; tail -c5 b; tail +2 c; nl -ba d | sed -n 1,5p; cut -d , -f 1 e; wc -l f", "a b c d e f", ""),
    ("sed -i -e s/a/b/ a; sed -i '' s/a/b/ b; sed -Ei.bak s/a/b/ c; sed -f d e", "d e", "a b c c.bak"),
    ("sed -n '/x/w a' b; sed 's/a/w c/' d", "b d", "a"),
    ("awk -F , -v a=b '$1 > 5 {print $2 > \"o\"}' x=1 a; awk -f b c", "a b c", "o"),
    ("jq -r --arg a b .c d; yq -i '.a=1' e.yml; perl -pi -e s/a/b/ f; perl -ne print g", "d g", "e.yml f"),
    ("sort -k 2 -t , -o a b; uniq c d; tr a b < e | tee -a f", "b c e", "a d f"),
    ("cp a b c; cp d e/; cp -t f g; mkdir -p h/i && cp j h; cp k .. ", "a b d g j k", "c/a c/b e/d f/g h/j ../k"),
    ("mv old.py new.py; mv a /tmp; ln -s b c; install -m 644 d e", "d", "old.py new.py a /tmp/a c e"),
    ("rm -rf -- -a b; touch -d today c; chmod -x d; chown u:g e; truncate -s 0 f", "", "-a b c d e f"),
    ("mkdir a; ls b; stat c; test -f d; echo e.txt; which f; du g", "", ""),
    (
        "tar czf a.tgz b; tar -xf c.tar -C d; zip e.zip f; unzip g.zip; gzip h; gunzip -k i.gz",
        "b c.tar f g.zip i.gz",
        "a.tgz e.zip h h.gz i",
    ),
    (
        "curl -sSLo a https://x/y; curl -O https://x/b; curl -d @c https://x; wget -qO- https://x/d; wget https://x/e",
        "c",
        "a b e",
    ),
    ("dd if=a of=b; gcc -O2 -o c d.c; diff -u e f", "a d.c e f", "b c"),
    ("git add a; git checkout main; git checkout -b x/y.z; git show HEAD:b.py; git diff v1.2 HEAD~1", "", ""),
    (
        "git checkout HEAD -- a; git -C s restore b; git restore --staged c; git rm d; git mv e f; git diff g.py",
        "g.py",
        "a s/b d e f",
    ),
    ("patch -p1 <<E\n--- a/x\n+++ b/x\n@@ -1 +1 @@\nE\npatch y < z", "z", "x y"),
    ("apply_patch <<'E'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n*** End Patch\nE", "", "a b"),
    (
        "black --check a.py; black b.py; ruff check c.py; ruff check --fix d.py; pip install -r e",
        "a.py c.py e",
        "b.py d.py",
    ),
    ("node -e \"require('fs').writeFileSync('a', 1)\"; node b.js c.txt", "b.js", "a"),
)
def test_commands_are_read_by_their_own_option_syntax(script, reads, writes):
    check(script, reads, writes)


@cases(
    ("open('report.csv', 'w').write(open('raw.csv').read())", "raw.csv", "report.csv"),
    (
        "from pathlib import Path\np = Path('a') / 'b.py'\np.with_suffix('.md').write_text(p.read_text())",
        "a/b.py",
        "a/b.md",
    ),
    ("import os, shutil as s\nos.chdir('d')\ns.copy('a', os.path.join('b', 'c'))\nos.remove('e')", "d/a", "d/b/c d/e"),
    ("for n in ['a', 'b']:\n  with open(f'{n}.txt', mode='a') as f: pass", "", "a.txt b.txt"),
    ("def fix(p):\n  open(p, 'w')\ndef never():\n  open('x')\nif __name__ == '__main__':\n  fix('a')", "", "a"),
    ("import subprocess\nsubprocess.run(['rm', 'a'])\nsubprocess.run('cat b', shell=True, cwd='c')", "c/b", "a"),
    ("import pandas as pd\npd.read_csv('a').to_csv('b')", "a", "b"),
    ("p = 'a'\nif x:\n  p = 'b'\nopen(p)\nopen(input())\nprint(\"open('c')\") # open('d')", "", ""),
    ("p = 'a'\nif x:\n  pass\nelse:\n  p = 'b'\nopen(p)", "", ""),
    ("import sys\nopen(sys.argv[1])\n'a'.replace('b', 'c')", "given", ""),
    ("open('a'); print 'python 2'", "", ""),
)
def test_inline_python_is_followed(script, reads, writes):
    check(f"python3 - given <<'EOF'\n{script}\nEOF", reads, writes)


def test_the_shell_fills_in_a_python_program_first():
    check("""F=a; python -c "open('$F'); open('$G'); open('b', 'w').write($H)" """, "a", "b")


@pytest.mark.parametrize(
    ("script", "uses"),
    [
        ("ssh -p 22 me@b1 'cd app && cat a' > log", [(f"{CWD}/log", "write", None), ("~/app/a", "read", "ssh:b1")]),
        ("ssh b1 bash -s <<'E'\nrm /a\nE", [("/a", "write", "ssh:b1")]),
        ("ssh b1 ssh b2 rm /a", [("/a", "write", "ssh:b2")]),
        ("scp a b1:/srv/", [(f"{CWD}/a", "read", None), ("/srv/a", "write", "ssh:b1")]),
        ("scp h:/a .", [("/a", "read", "ssh:h"), (f"{CWD}/a", "write", None)]),
        ("rsync -av b1:/a.txt b", [("/a.txt", "read", "ssh:b1"), (f"{CWD}/b", "write", None)]),
        ("docker exec -it -w /app web cat 'a;b'", [("/app/a;b", "read", "container:web")]),
        ("docker compose exec -T db sh -c 'rm /a b'", [("/a", "write", "container:db")]),
        ("docker run --rm -v $PWD:/w img python -c \"open('/w/a')\"", [("/w/a", "read", "container:img")]),
        ("docker cp web:/a b", [("/a", "read", "container:web"), (f"{CWD}/b", "write", None)]),
        ("kubectl -n x exec p -c y -- tail -n 5 /a", [("/a", "read", "pod:p")]),
    ],
)
def test_uses_on_another_machine_are_filed_under_it(script, uses):
    assert list(read(script).uses) == [Use(*use) for use in uses]


def test_wildcards_stay_patterns():
    uses = read("rm *.log '*.x'; for f in src/*.py; do cat $f; done; grep -r x docs/").uses
    assert [(use.path.removeprefix(CWD), use.pattern) for use in uses] == [
        ("/*.log", True),
        ("/*.x", False),
        ("/src/*.py", True),
        ("/docs/**", True),
    ]


def test_a_branch_is_not_certain():
    uses = read("rm a && rm b || rm c; if x; then rm d; fi; rm e; [ -f x ] && exit; rm f").uses
    assert "".join(use.path[-1] for use, certain in uses.items() if certain) == "abe"


def test_what_cannot_be_determined_is_counted():
    found = read("cat $A ~/b; frobnicate; curl x | sh; bash -c 'if'", home=None)
    assert (found.uses, found.unnamed, found.unknown_commands, found.unread) == ({}, 2, 1, 2)


@pytest.mark.parametrize(
    "script", ["rm a; echo 'b", "rm a; if x; then", "rm a; )", "rm a; cat $(b", "rm a |", "rm a >"]
)
def test_a_broken_script_is_refused_whole(script):
    found = read(script)
    assert (found.uses, found.unread) == ({}, 1)


def test_git_bash_paths_have_one_spelling():
    uses = read(r"cat a /c/Users/me/b 'd:\x\..\c' ../../../../e", cwd=r"c:\Users\me").uses
    assert [use.path for use in uses] == ["C:/Users/me/a", "C:/Users/me/b", "D:/c", "C:/e"]
