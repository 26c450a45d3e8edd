"""A report as lines for a terminal."""

import re
from collections.abc import Iterator
from itertools import groupby

from armillary.domain.lint.findings import counted
from armillary.domain.lint.schemas import LintReport

LISTED = 3
HINTS_SHOWN = 20

# Controls could drive the terminal, and direction marks could disguise a path.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def report_lines(report: LintReport, prefix: str = "", *, whole: bool = False) -> list[str]:
    """Faults come last, where they stay on the screen. Each hint's list is cut short, unless `whole`."""
    return [_UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], line) for line in _lines(report, prefix, whole)]


def _lines(report: LintReport, prefix: str, whole: bool) -> Iterator[str]:
    for rule in reversed(report.rules):
        findings = [one for one in report.findings if one.rule == rule.id]
        shown = findings if whole or rule.level == "fault" else findings[:HINTS_SHOWN]
        for one in shown:
            yield f"{prefix}{one.path}:{one.line or 1}: {one.level} [{one.rule}] {one.message}"
            yield from (f"    try {suggestion.text}" for suggestion in one.suggestions)
            yield from (f"    see {prefix}{path}" for path in one.related[:LISTED])
        if left := len(findings) - len(shown):
            yield f"    and {left:,} more, which --only {rule.id} lists"
    if report.findings:
        yield ""
    yield from (f"{rule.count:>7,}  {rule.level:<5}  {rule.id}" for rule in report.rules if rule.count)
    for why, rules in groupby((rule for rule in report.rules if rule.skipped), lambda rule: rule.skipped):
        yield f"Not checked: {', '.join(rule.id for rule in rules)}. {why}"
    levels = [one.level for one in report.findings]
    found = " and ".join(counted(levels.count(level), level) for level in ("fault", "hint") if level in levels)
    yield f"{found or 'Nothing found'} in {counted(report.notes, 'note')}."
