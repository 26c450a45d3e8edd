"""Usage as a transcript tells it, and how an agent's own running total is squared with its responses."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

BANDS = (0, 32_000, 128_000, 200_000, 256_000, 272_000, 512_000)
"""The sizes of prompt above which some model's price rises. Totals are kept apart by these."""
NANO = 10**9
"""To a dollar."""
_VARIANT = re.compile(r"\[.*\]$")


class Tokens(NamedTuple):
    input: int = 0
    """Without those that were read from or written to the cache."""
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    """Reasoning included."""

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write

    @property
    def weight(self) -> float:
        """Roughly in proportion to their price. It only divides a known cost among responses."""
        return self.input + self.cache_read / 10 + self.cache_write * 1.25 + self.output * 5

    def plus(self, other: "Tokens", sign: int = 1) -> "Tokens":
        return Tokens._make(ours + sign * theirs for ours, theirs in zip(self, other, strict=True))


class Response(NamedTuple):
    agent_id: str | None
    model: str
    at: int
    tokens: Tokens


class Spent(NamedTuple):
    tokens: Tokens = Tokens()
    usd: float | None = 0.0


@dataclass
class Report:
    """An agent's own totals for its session up to `at`, by model."""

    at: int
    models: dict[str, Spent]


@dataclass
class Statement:
    reports: list[Report] = field(default_factory=list)
    forked_from: str | None = None
    """The agent's id for the session whose totals this one's start from."""
    copied_until: int = 0
    """The time of the last response that it copied from there."""
    forked_at: int = 0
    """The time of its first row of its own."""


def band_of(tokens: Tokens) -> int:
    size = tokens.prompt
    return next((band for band in reversed(BANDS) if size > band), 0)


def plain_model(name: str) -> str:
    """Claude Code's totals mark the long context as `[1m]`, and its responses do not."""
    return _VARIANT.sub("", name)


def since_fork(fork: Statement, parent: Statement | None) -> Report | None:
    """A fork's last report less what it inherited, or None if its parent made no report at that point."""
    before = [each for each in (parent.reports if parent else ()) if fork.copied_until <= each.at <= fork.forked_at]
    if not before:
        return None
    report, models = fork.reports[-1], {}
    for model, (tokens, usd) in report.models.items():
        had = before[-1].models.get(model, Spent())
        models[model] = Spent(tokens.plus(had.tokens, -1), None if usd is None or had.usd is None else usd - had.usd)
    return Report(report.at, models)


def square(
    report: Report, responses: dict[str, Response]
) -> tuple[dict[str, int], dict[str, tuple[Tokens, int | None]]]:
    """Each response's share of the reported cost in `NANO`s, and by model what went on calls that left no row.

    A total below the sum of its responses has lost count, as after a crash, and is not used.
    """
    covered = defaultdict[str, dict[str, Tokens]](dict)
    for key, response in responses.items():
        if response.at <= report.at:
            covered[response.model][key] = response.tokens
    shares: dict[str, int] = {}
    unlisted = {}
    if not covered.keys() <= report.models.keys():
        # It names a model otherwise than the responses do, so the same tokens would count under both names.
        return {}, {}
    for model, (tokens, usd) in report.models.items():
        rest = tokens.plus(Tokens._make(map(sum, zip(Tokens(), *covered[model].values(), strict=True))), -1)
        if min(rest) < 0 or not tokens.weight:
            continue
        left = None
        if usd is not None:
            # Rounding the running sum makes the shares add up to the whole.
            whole, weight, given = round(usd * NANO), 0.0, 0
            for key, own in sorted(covered[model].items()):
                weight += own.weight
                shares[key] = round(whole * weight / tokens.weight) - given
                given += shares[key]
            left = whole - given
        if any(rest):
            unlisted[model] = (rest, left)
    return shares, unlisted
