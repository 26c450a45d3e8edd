"""The `agents` event."""

from armillary.domain.sessions.board import board, board_change
from armillary.domain.sessions.derived_rows import TOPIC
from armillary.domain.sessions.schemas import Board, BoardChange
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction


def _changed(notices: list[list[int]]) -> BoardChange | None:
    with transaction() as db:
        change = board_change(db, {session for notice in notices for session in notice})
    return change if change.sessions or change.removed else None


def _whole(_notices: list[list[int]]) -> Board:
    with transaction() as db:
        return board(db)


AGENTS = Topic(TOPIC, changes=_changed, plain=_whole, plain_seconds=1)
