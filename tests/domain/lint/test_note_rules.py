import pytest

from armillary.domain.lint.printing import report_lines
from armillary.domain.vault.decoding import MAX_NOTE_BYTES
from armillary.infra.resources import STARTER_VAULT
from tests.support.linting import GITHUB_TOKEN, Linted

VALUE = "v9Qz7Lm2" + "Rk4Tw8Xb"
PLAN = "Fire the kiln on Monday, glaze on Tuesday, and open it on Friday."


@pytest.mark.parametrize(
    "line",
    [
        f"export GH={GITHUB_TOKEN}",
        f"[{GITHUB_TOKEN}](gone-{GITHUB_TOKEN}.md) [[#{GITHUB_TOKEN}]]",
        f"The key is `sk-ant-api03-{VALUE}{VALUE}`.",
        f"password: {VALUE} and the other one is {VALUE[::-1]}",
        f"**API key:** `{VALUE}`",
        f"数据库密码：{VALUE}",
        f"postgres://app:{VALUE}@db/app",
        f'curl -H "Authorization: Bearer {VALUE}" localhost',
        f"-----BEGIN OPENSSH PRIVATE KEY-----\n{VALUE * 4}\n-----END OPENSSH PRIVATE KEY-----",
    ],
)
def test_a_secret_is_found_and_never_shown(tmp_path, line):
    vault = Linted(tmp_path, {"templates/a.md": f"Intro\n{line}\n", "b.md": f"Intro\n{line}\n"})
    assert vault.places("secret") == [("b.md", 2), ("templates/a.md", 2)]
    shown = vault.report.model_dump_json()
    assert not any(piece in shown for piece in (GITHUB_TOKEN[4:10], VALUE[:6], VALUE[::-1][:6]))


def test_examples_code_and_prose_are_no_secrets(tmp_path):
    text = f"""
        api_key = "YOUR_API_KEY_123"
        POSTGRES_PASSWORD=password123
        token = tokens.next2()
        secret: it was the butler in 1923
        ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx AKIAIOSFODNN7EXAMPLE {GITHUB_TOKEN[:28]}...
        postgres://user:pass@localhost/db
        https://example.org/article?id=4&token={VALUE}
        private_key: ~/.ssh/id_ed25519
        A key begins with -----BEGIN RSA PRIVATE KEY----- and goes on.
        password: [redacted]
        sk-learn-is-a-library-for-Python-3
    """
    assert Linted(tmp_path, {"a.md": text}).of("secret") == []


@pytest.mark.parametrize(
    ("name", "maker"),
    [
        ("Plan.sync-conflict-20310409-101500-ABCDEF7.md", "Syncthing"),
        ("Plan (Ada's conflicted copy 2031-04-09).md", "Dropbox"),
        ("Plan (Conflicted copy Laptop 203104091015).md", "Obsidian Sync"),
        ("Plan 2.md", "iCloud"),
        ("Plan (1).md", "Google Drive"),
        ("Plan-DESKTOP-4F7K2QX.md", "OneDrive"),
        ("Plan-Ada’s MacBook Pro.md", "OneDrive"),
        ("Plan-STUDIO.md", "OneDrive"),
        ("Plan.md.orig", "git"),
    ],
)
def test_a_conflict_copy_is_one_finding_that_names_its_original(tmp_path, name, maker):
    vault = Linted(tmp_path, {"work/Plan.md": PLAN, f"work/{name}": f"{PLAN} [Or](gone.md)"})
    (finding,) = vault.report.findings
    assert (finding.rule, finding.path, finding.related) == ("conflict", f"work/{name}", ["work/Plan.md"])
    assert maker in finding.message


def test_a_numbered_note_that_differs_or_is_linked_or_in_a_series_is_no_copy(tmp_path):
    files = dict.fromkeys(("Plan.md", "Plan 3.md", "Day.md", "Day 1.md", "Day 2.md", "Conflict theory.md"), PLAN)
    files |= {"Plan 2.md": "Something else, and [[Plan 3]].", "Plan-B2.md": "Another idea."}
    assert Linted(tmp_path, files).of("conflict") == []


def test_merge_markers_count_unless_they_are_shown_as_code(tmp_path):
    merge = "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main\n"
    vault = Linted(tmp_path, {"a.md": f"```\n{merge}```\n{merge}", "b.md": f"---\n{merge}---\n"})
    assert vault.places("conflict", "bad-frontmatter") == [("a.md", 8), ("b.md", 2)]


def test_bad_frontmatter_is_found_at_its_line_but_not_in_a_template(tmp_path):
    files = {
        "colon.md": "---\na: 1\nb: c: d\n---\n",
        "late.md": "\n---\na: 1\n---\n",
        "open.md": "---\na: 1\nText",
        "repeat.md": "---\na: 1\na: 2\n---\n",
        "empty.md": "---\n---\n",
        "rule.md": "---\nJust a rule above some text.",
        "_templates/t.md": "---\na: <% x: y %>\n---\n",
    }
    assert Linted(tmp_path, files).places("bad-frontmatter") == [
        ("colon.md", 3),
        ("late.md", 1),
        ("open.md", 1),
        ("repeat.md", 1),
    ]


def test_a_note_that_cannot_be_read_does_not_pass_in_silence(tmp_path):
    vault = Linted(tmp_path, {"README.md": "[[big#Part]]", "big.md": b"x" * (MAX_NOTE_BYTES + 1)})
    assert [(one.rule, one.path) for one in vault.report.findings] == [("unreadable", "big.md")]
    vault.edit({"big.md": "# Part"})
    assert vault.report.findings == []


def test_orphans_and_the_fewest_links_that_would_reach_the_rest(tmp_path):
    files = {
        "00 Home.md": "[[near]]",
        "near.md": "",
        "alone.md": "[[alone]] [[Nowhere]]",
        "ring-a.md": "[[ring-b]]",
        "ring-b.md": "[[ring-a]] [[near]]",
        "way-in.md": "[[ring-b]]",
        "from-diary.md": "",
        "2031-04-09.md": "[[from-diary]]",
        "templates/t.md": "[[alone]]",
        **dict.fromkeys(("journals/trip.md", "LICENSE.md", ".claude/skills/x/SKILL.md", ".memory/topic.md"), ""),
    }
    vault = Linted(tmp_path, files)
    assert (vault.report.indexes, vault.paths("orphan")) == (["00 Home.md"], ["alone.md"])
    assert [(one.path, one.related) for one in vault.of("unreachable")] == [
        ("way-in.md", ["ring-a.md", "ring-b.md"]),
        ("from-diary.md", []),
    ]
    vault.edit({"00 Home.md": "Welcome."})
    assert "not taken for an index" in vault.skipped["unreachable"]
    vault.edit({"00 Home.md": None})
    assert "has no index" in vault.skipped["unreachable"]
    assert vault.of("unreachable") == []


def test_each_memory_folder_has_its_own_index_and_names(tmp_path):
    files = {f"{project}/memory/MEMORY.md": "- [Style](style.md)" for project in "ab"}
    files |= {f"{project}/memory/style.md": "" for project in "ab"} | {"a/memory/unlisted.md": "[[style]]"}
    assert [(one.rule, one.path) for one in Linted(tmp_path, files).report.findings] == [
        ("unreachable", "a/memory/unlisted.md")
    ]


def test_duplicate_names_ignore_case_and_readmes(tmp_path):
    files = {"a/Plan.md": "", "b/plan.md": "", "a/README.md": "[[Plan]]", "b/README.md": "[[b/plan]]"}
    (finding,) = Linted(tmp_path, files).of("duplicate-name")
    assert (finding.message, finding.related) == (
        "2 notes are named “Plan”, and 1 link could mean either",
        ["b/plan.md"],
    )


def test_a_name_cannot_drive_the_terminal(tmp_path):
    vault = Linted(tmp_path, {"a\x1b[2J\n\u202e.md": "[x](gone%07.md)"})
    assert report_lines(vault.report)[0] == (
        r"a\x1b[2J\n\u202e.md:1: fault [broken-link] Links to “gone\x07.md”, which is not there"
    )


def test_the_starter_vault_is_clean(tmp_path):
    vault = Linted(STARTER_VAULT, memory_dir=tmp_path)
    assert ([one.rule for one in vault.report.findings], vault.skipped) == ([], {})
