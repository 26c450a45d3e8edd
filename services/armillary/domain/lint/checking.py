"""Runs the rules, and words the outcome for the panel and the command."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from posixpath import dirname

from armillary.domain.lint import copies, reach
from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import RULES, Found, clipped
from armillary.domain.lint.links import broken_anchors, broken_links
from armillary.domain.lint.schemas import Finding, LintReport, RuleId, RuleSummary, Suggestion
from armillary_companion.masking import mask

MAX_RELATED = 100
CROWD = 10
WORDS_MARK = ":~:"
"""Begins a reader's `at` that names a place by its words."""

_ORDER = {rule: place for place, rule in enumerate(RULES)}


@dataclass(frozen=True, slots=True)
class Outcome:
    notes: int
    indexes: list[str]
    found: list[Found] = field(default_factory=list)
    skipped: dict[RuleId, str] = field(default_factory=dict)


def check(corpus: Corpus, rules: Collection[RuleId] = RULES) -> Outcome:
    """Runs those of `rules` that need only the files."""
    links = reach.note_links(corpus)
    linked = {path for ends in links.values() for path in ends}
    found = list(copies.conflict_copies(corpus, linked))
    copied = {one.path for one in found}
    notes = corpus.prose - copied
    found += [Found("unreadable", path, why[0].upper() + why[1:]) for path, why in corpus.problems.items()]
    for path, sheet in corpus.sheets.items():
        found += [one for one in sheet.found if path in notes or one.rule != "bad-frontmatter"]
    # A conflict copy repeats the faults of its original.
    if not {"broken-link", "missing-note", "broken-anchor", "missing-attachment"}.isdisjoint(rules):
        found += broken_links(corpus, notes)
    if "broken-anchor" in rules:
        found += broken_anchors(corpus, notes)
    found += copies.duplicate_names(corpus, notes)

    indexes = reach.find_indexes(corpus, notes)
    wanting = notes - corpus.standalone - corpus.problems.keys() - set(indexes)
    orphans = list(reach.orphans(corpus, wanting, links, linked)) if len(notes) > 1 else []
    reached = reach.reached_from(indexes, links, set())
    skipped: dict[RuleId, str] = {}
    if why := reach.why_no_index(indexes, reached, wanting):
        skipped["unreachable"] = why
    else:
        lost = wanting - set(reached) - {one.path for one in orphans}
        found += reach.unreachable({path for path in lost if "unreachable" not in corpus.sheets[path].skips}, links)
    outcome = Outcome(sum(map(corpus.is_checked, corpus.sheets)), indexes, skipped=skipped)
    return with_findings(outcome, corpus, (one for one in found + orphans if one.rule in rules))


def with_findings(outcome: Outcome, corpus: Corpus, more: Iterable[Found]) -> Outcome:
    def is_wanted(one: Found) -> bool:
        sheet = corpus.sheets.get(one.path)
        return corpus.is_checked(one.path) and not (sheet and one.rule in sheet.skips)

    found = [*outcome.found, *filter(is_wanted, more)]
    crowds = Counter((one.rule, dirname(one.path)) for one in found)

    def place(one: Found) -> tuple[int, int, str, int, str]:
        weight = one.weight
        # A folder of 700 imported records must not bury the one stray note.
        if one.rule in ("orphan", "missing-attachment") and (crowd := crowds[one.rule, dirname(one.path)]) > CROWD:
            weight = -crowd
        return _ORDER[one.rule], -weight, one.path, one.line or 0, one.message

    return replace(outcome, found=sorted(found, key=place))


def report_of(outcome: Outcome, shown: Iterable[Found], rules: Collection[RuleId] = RULES) -> LintReport:
    counts = Counter(one.rule for one in outcome.found)
    summaries = [
        RuleSummary(id=id_, **rule._asdict(), count=counts[id_], skipped=outcome.skipped.get(id_))
        for id_, rule in RULES.items()
        if id_ in rules
    ]
    return LintReport(notes=outcome.notes, indexes=outcome.indexes, rules=summaries, findings=list(map(_shown, shown)))


def _shown(one: Found) -> Finding:
    """A link's target or label may hold a secret too, so all that comes from a note's text is masked."""
    return Finding(
        rule=one.rule,
        level=RULES[one.rule].level,
        path=one.path,
        line=one.line,
        message=clipped(mask(one.message), 400),
        at=WORDS_MARK + one.words[:60] if one.words and mask(one.words) == one.words else None,
        suggestions=[Suggestion(**offer._asdict()) for offer in one.offers if mask(offer.text) == offer.text],
        related=list(one.related[:MAX_RELATED]),
    )
