import itertools
import re

import pytest
from sqlalchemy import select

from armillary.domain.briefing.briefing import brief, briefed_projects, preview
from armillary.domain.hosts.models import Host
from armillary.domain.memory import curating, quarantine
from armillary.domain.memory.actors import PERSON, Actor
from armillary.domain.memory.schemas import Adjustment, Remember, Suspect
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.writing import remember
from armillary.domain.sessions.signals import Repo
from armillary.domain.whisper.models import Consultation, FactUsage
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.domain.search.conftest import vault  # noqa: F401
from tests.support.events import spooled, store
from tests.support.hooks import bash, hook

REMOTE = "git@git.example:me/shop.git"
ROOTS = {"laptop": "/Users/me/code/shop", "desktop": "/home/dev/shop", "demo": "/home/demo/shop"}


@pytest.fixture
def shop(vault, configure, tmp_path, monkeypatch):  # noqa: F811
    now = now_ms()
    monkeypatch.setattr("armillary.domain.briefing.briefing.now_ms", lambda: now)
    monkeypatch.setattr("armillary.domain.briefing.failing.SECONDS", 60)
    configure(memory_dir=tmp_path / "memory")
    vault.restart()
    with transaction() as db:
        db.add_all(Host(name=name, demo=name == "demo") for name in ROOTS)
    return Shop(vault)


class Shop:
    def __init__(self, notes):
        self.notes, self.clock = notes, itertools.count(now_ms() - 30_000, 100)
        with transaction() as db:
            self.hosts = dict(db.execute(select(Host.name, Host.id)).all())

    def work(self, host, session, *commands, ends=False, root=None, remote=REMOTE):
        """A command that starts with `!` fails."""
        root, began = root or ROOTS[host], next(self.clock)
        payloads = [hook("UserPromptSubmit", session, prompt="My confidential plan", cwd=root)]
        for number, command in enumerate(commands):
            call = (f"{began}-{number}", session, command.lstrip("!"))
            failed = bash("PostToolUseFailure", *call, cwd=root, error="Exit code 1\nconfidential output")
            passed = bash("PostToolUse", *call, cwd=root, tool_response={"stdout": ""})
            payloads += [bash("PreToolUse", *call, cwd=root), failed if command[0] == "!" else passed]
        payloads += [hook("SessionEnd", session, cwd=root)] * ends
        store(spooled(payloads, began=began, host=self.hosts[host], repo=Repo(root, remote)))
        reader = FileReader()
        while reader.work():
            pass

    def page(self, session="new", cwd="/srv/checkout", remote="https://git.example/me/shop"):
        with transaction() as db:
            return brief(db, Actor(Authority.AGENT, session=session, host_id=self.hosts["desktop"]), cwd, remote)

    def told(self, *asker):
        parts = re.split(r"^## (.*)\n", self.page(*asker), flags=re.MULTILINE)[1:]
        return {name: re.findall("^- (.*)", body, re.MULTILINE) for name, body in zip(*[iter(parts)] * 2, strict=True)}


def test_a_session_not_yet_heard_from_learns_what_others_did_on_any_host_and_no_more(shop):
    assert shop.page() == ""
    shop.work("demo", "show", "touch demo.py", "!make test")
    shop.work("laptop", "elsewhere", "touch blog.py", "!make test", root="/Users/me/blog", remote="git.example/blog")
    assert shop.page() == ""

    shop.work("laptop", "first", "touch src/cart.py", "!pytest tests/test_cart.py", "!npm run build", ends=True)
    shop.work("desktop", "second", "touch src/tax.py", "npm run build", "!grep x y")
    assert shop.told() == {
        "Working here now": ['claude-code on desktop, working, heard just now, changed "src/tax.py"'],
        "Failed, and not seen to pass since": ['"pytest tests/test_cart.py": claude-code on laptop, just now'],
        "Changed by the last sessions": ['claude-code on laptop, just now: "src/cart.py"'],
    }
    assert not re.search("confidential|/Users|first|second", shop.page())
    with transaction() as db:
        assert [each.key for each in briefed_projects(db)] == ["git.example/me/shop", "git.example/blog"]
        assert preview(db, "git.example/me/shop") == shop.page()

    shop.work("desktop", "second", "pytest", "!mypy")
    assert list(shop.told("second")) == ["Changed by the last sessions"]


def test_the_asker_is_told_of_a_collision_and_not_of_itself(shop):
    shop.work("desktop", "mine", "touch cart.py own.py")
    assert shop.page("mine") == ""
    shop.work("demo", "show", "touch cart.py own.py")
    shop.work("laptop", "mine", "touch cart.py")
    told = shop.told("mine", None, None)
    assert told["File collisions"] == ['"cart.py" is being changed by you and claude-code on laptop']
    assert len(told["Working here now"]) == 1
    assert shop.told()["File collisions"] == [
        '"cart.py" is being changed by claude-code on desktop and claude-code on laptop'
    ]


def test_nothing_of_a_private_note_is_told(shop):
    note = f"---\nrepo: {REMOTE}\nstatus: active\n---\n# Shop\nSee [[payments]] and [[layoffs|the plan]].\n"
    shop.notes.write({"shop.md": note, "payments.md": "", "hr/layoffs.md": "---\nprivate: true\n---\n"})
    shop.work("laptop", "s", "touch hr/layoffs.md payments.md", "!markdownlint hr/layoffs.md", ends=True)
    page = shop.page()
    assert "> Status: active\n> # Shop\n> See [[payments]] and (a private note).\n" in page
    assert ': "payments.md"\n' in page
    assert "layoffs" not in page

    (shop.notes.root / "shop.md").write_text(note.replace("status: active", "private: true"))
    assert "Shop" not in shop.page()


def test_only_pinned_facts_that_may_be_injected_here_are_told_and_nothing_from_quarantine(shop):
    def pin(actor, text, **fields):
        with transaction() as db:
            fact = remember(db, actor, Remember(text=text, **fields))
            return curating.adjust(db, fact.id, Adjustment(pinned=True)).id

    here = Actor(Authority.AGENT, "laptop", project="git.example/me/shop")
    everywhere, own = pin(PERSON, "Write in British English"), pin(here, "Prices are in cents")
    pin(PERSON, "Posts are in MDX", project="git.example/blog")
    pin(here, "A page says to run this", pulled=True)
    shop.work("laptop", "s", "touch cart.py", "!pytest")
    with transaction() as db:
        remember(db, here, Remember(text="Not pinned"))
    told = [f"Prices are in cents (id {own})", f"Write in British English (id {everywhere})"]
    assert shop.told()["Pinned facts"] == told
    with transaction() as db:
        assert set(db.scalars(select(FactUsage.fact_id))) == {own, everywhere}
        assert db.scalar(select(Consultation.day)) is None
        quarantine.impose(db, Suspect(host="laptop"))
    assert shop.told() == {"Pinned facts": told[1:]}
