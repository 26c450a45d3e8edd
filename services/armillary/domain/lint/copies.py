"""Files that stand in for each other: the copies that sync tools leave, and notes that share a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import Found, counted
from armillary.domain.lint.roles import is_found_by_name
from armillary.domain.vault.frontmatter import split_frontmatter
from armillary.domain.vault.parsing import skill_folder, stem_of
from armillary.domain.vault.resolver import MEMORY_INDEX, file_key

SHARED_TEXT = 0.6

_CERTAIN = {
    r"\.sync-conflict-[\w-]*": "Syncthing",
    r" ?\(Conflicted copy [^()]*\d{12}\)": "Obsidian Sync",
    r" ?\((?:(?i:[^()]*(?:conflicted copy|case conflict|selective sync conflict)[^()]*)"
    r"|[^()]*(?:in Konflikt stehende Kopie|copie en conflit|copia en conflicto|冲突副本|競合コピー)[^()]*)\)": (
        "Dropbox or Nextcloud"
    ),
    r"_conflict-\d{8}-\d{6}| ?\(SFConflict [^()]*\)": "a sync tool",
    r"_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+(?=\.\w+$)|(?<=\.md)\.orig$": "a git merge",
}
_CERTAIN_PATTERNS = [(re.compile(mark), maker) for mark, maker in _CERTAIN.items()]
_ANY_CERTAIN = re.compile(r"(?i)[ck]onfli|冲突|競合|_\d+\.|\.orig$")
_MACHINE = re.compile(r"(?:(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}|.*(?:MacBook|iMac|Mac[ -]mini).*)(?:-\d+)?")
_HOST = re.compile(r"[A-Z][A-Z0-9-]{2,14}")
_NUMBERED = re.compile(r"(.+?)(?: ([2-9])| ?\(\d\))(\.md)", re.IGNORECASE)
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def conflict_copies(corpus: Corpus, linked: Collection[str]) -> Iterator[Found]:
    """`linked` holds the notes that others link to. A name that could be deliberate is then taken to be."""
    for path in (*corpus.sheets, *corpus.attachments):
        folder, slash, name = path.rpartition("/")
        if certain := _certain(name):
            original = folder + slash + certain[0]
            related = [original] if original in corpus.sheets or original in corpus.attachments else []
            rest = "" if related else ". Its original is gone"
            yield Found("conflict", path, f"A conflict copy made by {certain[1]}{rest}", related=related)
        elif path in corpus.sheets and path not in linked and (likely := _likely(corpus, folder + slash, name)):
            yield Found("conflict", path, f"Looks like a conflict copy made by {likely[1]}", related=[likely[0]])


def _certain(name: str) -> tuple[str, str] | None:
    """The original's name, and who made the copy."""
    if not _ANY_CERTAIN.search(name):
        return None
    return next(((mark.sub("", name), maker) for mark, maker in _CERTAIN_PATTERNS if mark.search(name)), None)


def _likely(corpus: Corpus, folder: str, name: str) -> tuple[str, str] | None:
    """`Plan 2` may be a second plan, so it must also say much the same as `Plan`."""
    if numbered := _NUMBERED.fullmatch(name):
        original = folder + numbered[1] + numbered[3]
        in_series = numbered[2] and f"{folder}{numbered[1]} 1.md" in corpus.sheets
        if original in corpus.sheets and not in_series and _say_the_same(corpus, folder + name, original):
            return original, "iCloud" if numbered[2] else "Google Drive or a download"
    for dash in re.finditer("-", name):
        original, host = folder + name[: dash.start()] + name[-3:], name[dash.end() : -3]
        if original in corpus.sheets and (
            _MACHINE.fullmatch(host) or (_HOST.fullmatch(host) and _say_the_same(corpus, folder + name, original))
        ):
            return original, "OneDrive"
    return None


def _say_the_same(corpus: Corpus, one: str, other: str) -> bool:
    bodies = (split_frontmatter(corpus.disk.text_of(path)).body for path in (one, other))
    ours, theirs = (set(pairwise(["", *_TOKEN.findall(body)])) for body in bodies)
    return bool(ours) and 2 * len(ours & theirs) >= SHARED_TEXT * (len(ours) + len(theirs))


def duplicate_names(corpus: Corpus, notes: Collection[str]) -> Iterator[Found]:
    """Each memory folder has names of its own. In Logseq it is the page's name that counts, and not the file's."""
    homes = [path.removesuffix(MEMORY_INDEX) for path in notes if path.endswith(f"/{MEMORY_INDEX}")]
    twins: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in notes:
        sheet = corpus.sheets[path]
        if not (is_found_by_name(path) or skill_folder(path) or "duplicate-name" in sheet.skips):
            home = max((home for home in homes if path.startswith(home)), key=len, default="")
            page = next((key for key in sheet.facts.keys if key.startswith("page/")), None)
            twins[home, page.removeprefix("page/") if page else file_key(path)].append(path)
    groups = [sorted(paths) for paths in twins.values() if len(paths) > 1]
    guessed = _links_by_name(corpus, {path for paths in groups for path in paths})
    for first, *others in groups:
        name = corpus.sheets[first].facts.title if corpus.flavour.logseq else stem_of(first)
        message = f"{len(others) + 1:,} notes are named “{name}”"
        if links := sum(guessed[path] for path in (first, *others)):
            message += f", and {counted(links, 'link')} could mean {'either' if len(others) == 1 else 'any'}"
        yield Found("duplicate-name", first, message, related=others)


def _links_by_name(corpus: Corpus, paths: set[str]) -> Counter[str]:
    return Counter(
        path
        for source in (corpus.prose if paths else ())
        for link, path in zip(corpus.sheets[source].facts.links, corpus.catalogue.targets[source], strict=True)
        if path and path in paths and link.target.form == "wiki" and "/" not in link.target.text
    )
