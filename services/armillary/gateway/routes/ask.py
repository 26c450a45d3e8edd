"""Asking the notes, and the saved conversations."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from armillary.domain.ask.schemas import Answer, AskStatus, ConversationList, ConversationReply, Line, Question
from armillary.infra.schema import SLUG

router = APIRouter(tags=["ask"])
ConversationId = Annotated[str, Path(alias="conversationId", pattern=SLUG)]


@router.post(
    "/api/ask",
    response_model=Answer,
    responses={"2XX": {"model": Line, "description": "With `stream`: 200, and one of these on each line."}},
)
async def ask(question: Question, request: Request) -> Response:
    """Answers from the public notes. Closing the connection stops the model, and nothing is saved."""
    raise NotImplementedError


@router.get("/api/ask/status")
def ask_status() -> AskStatus:
    """Who would receive the notes, and whether anyone is there to ask."""
    raise NotImplementedError


@router.get("/api/ask/history")
def ask_history(limit: Annotated[int, Query(ge=1, le=1000)] = 100, after: str | None = None) -> ConversationList:
    """The saved conversations, the latest first."""
    raise NotImplementedError


@router.get("/api/ask/history/{conversationId}")
def conversation(conversation_id: ConversationId) -> ConversationReply:
    raise NotImplementedError


@router.delete("/api/ask/history/{conversationId}")
def forget_conversation(conversation_id: ConversationId) -> ConversationList:
    """Answers with the first page of what is left."""
    raise NotImplementedError
