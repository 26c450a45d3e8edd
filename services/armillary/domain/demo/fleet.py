"""Who works where in the demo, and what each host would send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from armillary.domain.assets.protocol import Asset, Scan
from armillary.domain.assets.protocol import Repo as ScannedRepo
from armillary.domain.demo import turns
from armillary.domain.demo.actors import Actor, Cue
from armillary.domain.sessions.signals import Repo

HOME = "/home/demo"
VAULT = f"{HOME}/notes"
HOSTS = ("demo laptop", "demo desktop", "demo server")
SECONDS = 600
PROJECTS = ("tide-tables", "seed-ledger", "pixel-orchard", "homelab", "doorbell")
"""One for each part. The starter vault has a note for each."""

_LAPTOP, _DESKTOP, _SERVER = HOSTS
_BUSY_DAYS = (1, 3)
_DUTIES = {
    "reviewer": "Reads a change for faults before it is committed.",
    "tester": "Writes a failing test for a reported fault.",
    "docs-writer": "Keeps the manual true to the code.",
    "auditor": "Checks dependencies for known faults and new versions.",
}


@dataclass(frozen=True)
class _Part:
    host: str
    source: str
    model: str
    turn: Callable[[Actor], None]
    own_agents: tuple[str, ...] = ()


_PARTS = (
    _Part(_LAPTOP, "claude-code", "claude-opus", turns.fix_with_review, ("reviewer", "tester")),
    _Part(_DESKTOP, "claude-code", "claude-sonnet", turns.audit_in_background, ("auditor",)),
    _Part(_DESKTOP, "codex", "gpt-codex", turns.patch_alone),
    _Part(_SERVER, "gemini-cli", "gemini-pro", turns.wait_for_permission),
    _Part(_LAPTOP, "claude-code", "claude-sonnet", turns.fail_and_go_on),
)


def script(repos: list[Repo], notes: Sequence[Sequence[str]] = ()) -> list[Cue]:
    """Every event in order of time. Each part has a repo, and the paths of some notes about it."""
    random, cues = Random(0), []
    for number, (part, repo) in enumerate(zip(_PARTS, repos, strict=True)):
        earlier = -3600.0 * (number + 2)
        files = [f"{VAULT}/{path}" for path in (notes[number] if notes else ())]
        sessions = [("earlier", earlier, earlier + 1500, 1200, random), ("live", -12.0, SECONDS, 0, random)]
        # On these days all worked at once, which is something to travel back to.
        for day in _BUSY_DAYS:
            began = -3600.0 * (24 * day + 2) + 9 * number
            sessions.append((f"day-{day}", began, began + 60, 0, Random(day + number)))
        for name, start, end, pause, dice in sessions:
            actor = Actor(part.host, part.source, part.model, repo, f"demo-{name}-{number + 1}", start, dice, files)
            actor.emit("SessionStart", source="startup")
            while actor.second < end:
                part.turn(actor)
                actor.second += pause
            actor.second -= pause
            actor.emit("SessionEnd")
            cues += actor.cues
    return sorted(cues, key=lambda cue: cue.second)


def _agent(folder: str, name: str, advice: str = "") -> Asset:
    text = f"---\nname: {name}\ndescription: {_DUTIES[name]}\n---\nThis agent belongs to the demo.{advice}\n"
    return Asset(kind="agent", tool="claude", name=name, path=f"{folder}/.claude/agents/{name}.md", text=text)


def scan_of(host: str, repos: list[Repo]) -> Scan:
    """The desktop's copy of the global agent differs from the laptop's, so the Hosts page has that to show."""
    parts = [(part, repo) for part, repo in zip(_PARTS, repos, strict=True) if part.host == host]
    tools = sorted({part.source.partition("-")[0] for part, _ in parts})
    advice = " Keep each page short." if host == _DESKTOP else ""
    return Scan(
        tools=tools,
        assets=[_agent(HOME, "docs-writer", advice)] if "claude" in tools else [],
        repos=[
            ScannedRepo(
                root=repo.root,
                remote=repo.remote,
                worked=True,
                assets=[_agent(repo.root, name) for name in part.own_agents],
            )
            for part, repo in parts
        ],
    )


def sources_of(host: str) -> list[str]:
    return [part.source for part in _PARTS if part.host == host]
