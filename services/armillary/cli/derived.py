"""Commands that make derived data again from its source."""

import sys

from armillary.cli.attach import DataDir, attach, stack_database


def _progress(done: int, total: int, what: str) -> None:
    if total and sys.stderr.isatty():
        print(f"{done:,} of {total:,} {what}", end="\r", file=sys.stderr)


def reindex(data_dir: DataDir = None) -> None:
    """Build the index again from the files. This also accepts a vault that has become empty."""
    from armillary.domain.vault.reindex import reindex as reindex_vault

    attach(data_dir)
    status = reindex_vault(lambda status: _progress(status.done, status.total, "files"))
    print(f"The index matches the files: {status.notes:,} notes.")


def rebuild(data_dir: DataDir = None) -> None:
    """Derive every session again from its stored events."""
    from armillary.domain.sessions.rebuild import count_outdated, mark_all_outdated, rebuild_some
    from armillary.infra.db import transaction

    with stack_database(data_dir) as db:
        mark_all_outdated(db)
        total = left = count_outdated(db)
    while left:
        _progress(total - left, total, "sessions")
        with transaction() as db:
            rebuild_some(db)
            left = count_outdated(db)
    print(f"Derived {total:,} sessions again from their events.")
