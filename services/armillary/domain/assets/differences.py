"""Where machines differ: what one host has and another lacks, words differently or has switched off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from armillary.domain.assets.holdings import Copy, Holdings
from armillary.domain.assets.schemas import AssetCopy, Difference, Differences, Holding, ScanWarning
from armillary.domain.projects.atlas import Site
from armillary.domain.vault.decoding import fold


def numbered(copies: Sequence[Copy], holdings: Holdings) -> dict[str, AssetCopy]:
    """The copies of one asset, by id."""
    digests = [digest for digest, _ in Counter(copy.digest for copy in copies).most_common()]
    return {
        copy.id: AssetCopy(
            id=copy.id,
            host=holdings.hosts[copy.site.host].name,
            tool=copy.tool,
            path=copy.path,
            version=digests.index(copy.digest) + 1,
            disabled=copy.disabled,
        )
        for copy in copies
    }


def _main_checkouts(holdings: Holdings) -> dict[str, dict[int, Site]]:
    """By place and host. A host's other checkouts are usually worktrees, which are meant to differ."""
    found: dict[str, dict[int, Site]] = defaultdict(dict)
    for site, _ in holdings.checkouts:
        if place := holdings.place(site):
            found[place.key].setdefault(site.host, site)
    return found


def _comparisons(holdings: Holdings, node_ids: Mapping[str, str]) -> Iterator[Difference]:
    checkouts = _main_checkouts(holdings)
    for key, copies in holdings.by_asset().items():
        first, place = copies[0], holdings.place(copies[0].site)
        shown = numbered(copies, holdings)
        counted = [copy for copy in copies if not place or checkouts[place.key][copy.site.host] == copy.site]
        for tool in {copy.tool for copy in counted}:
            held = {copy.site.host: shown[copy.id] for copy in reversed(counted) if copy.tool == tool}
            expected = checkouts[place.key] if place else [h.id for h in holdings.hosts.values() if tool in h.tools]
            hosts = [Holding(host=holdings.hosts[id_].name, file=held.get(id_)) for id_ in {*expected, *held}]
            if len(hosts) > 1:
                yield Difference(
                    node_id=node_ids.get(key),
                    kind=first.kind,
                    name=first.name,
                    tool=tool,
                    repo=place.shown if place else None,
                    hosts=sorted(hosts, key=lambda holding: (fold(holding.host), holding.host)),
                )


def _differs(compared: Difference) -> bool:
    return len({(each.file.version, each.file.disabled) if each.file else None for each in compared.hosts}) > 1


def find_differences(holdings: Holdings, node_ids: Mapping[str, str], limit: int, offset: int = 0) -> Differences:
    """Global ones first, then repo by repo."""
    compared = list(_comparisons(holdings, node_ids))
    found = sorted(
        filter(_differs, compared), key=lambda each: (fold(each.repo or ""), each.kind, each.name, each.tool)
    )
    hosts = holdings.hosts.values()
    return Differences(
        differences=found[offset : offset + limit],
        total=len(found),
        alike=len(compared) - len(found),
        scanned_hosts=sum(host.digest is not None for host in hosts),
        warnings=[ScanWarning(host=host.name, text=text) for host in hosts for text in host.warnings],
    )
