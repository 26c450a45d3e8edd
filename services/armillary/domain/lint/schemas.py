"""What `GET /api/lint` and `armillary lint --json` give."""

from typing import Literal

from pydantic import Field

from armillary.infra.schema import ApiModel

RuleId = Literal[
    "secret",
    "conflict",
    "unreadable",
    "bad-frontmatter",
    "broken-link",
    "broken-anchor",
    "missing-attachment",
    "missing-note",
    "stale",
    "unlinked-pair",
    "duplicate-name",
    "orphan",
    "unreachable",
]
Level = Literal["fault", "hint"]
Reason = Literal["moved", "spelling", "alias", "title", "typo", "similar", "link"]


class Suggestion(ApiModel):
    text: str = Field(description="A whole link, ready to paste.")
    path: str = Field(description="The file that it leads to.")
    reason: Reason


class Finding(ApiModel):
    rule: RuleId
    level: Level
    path: str
    line: int | None = Field(description="From 1. Null if the finding is about the whole file.")
    message: str
    at: str | None = Field(description="The reader's `at` parameter for the place.")
    suggestions: list[Suggestion]
    related: list[str] = Field(description="The paths of up to 100 other files that it concerns.")


class RuleSummary(ApiModel):
    id: RuleId
    level: Level
    title: str
    advice: str
    count: int
    skipped: str | None = Field(description="Why the rule could not be run, if it was not.")


class LintReport(ApiModel):
    notes: int = Field(description="How many were checked.")
    indexes: list[str] = Field(description="The notes from which the others should be reachable.")
    rules: list[RuleSummary]
    findings: list[Finding]


class LintPage(LintReport):
    total: int = Field(description="The findings on all pages.")
    nodes: list[str] = Field(description="The graph's ids of the first 500 notes that they concern.")


class LintQuery(ApiModel):
    rule: RuleId | None = None
    limit: int = Field(50, ge=0, le=500)
    offset: int = Field(0, ge=0, le=10_000_000)
