"""The `vault` and `index` events."""

from typing import Any

from armillary.domain.vault.deltas import merge_changes
from armillary.domain.vault.schemas import ChangedFiles, IndexStatus, VaultChange
from armillary.domain.vault.status import INDEX_TOPIC, VAULT_TOPIC, index_status
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction


def _change(notices: list[Any]) -> VaultChange:
    return merge_changes([VaultChange.model_validate(notice) for notice in notices])


def _files(notices: list[Any]) -> ChangedFiles:
    return ChangedFiles(files=_change(notices).files)


def _status(_: list[Any]) -> IndexStatus:
    with transaction() as db:
        return index_status(db)


VAULT = Topic(VAULT_TOPIC, changes=_change, plain=_files)
INDEX = Topic(INDEX_TOPIC, changes=_status)
