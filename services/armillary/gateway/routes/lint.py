"""The health of the vault's notes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from armillary.domain.lint.checker import Checker
from armillary.domain.lint.schemas import LintPage, LintQuery

router = APIRouter(tags=["vault"])
_checker = Checker()


@router.get("/api/lint", response_model=LintPage)
async def lint(query: Annotated[LintQuery, Query()]) -> Response:
    """Every rule's count, and a page of the findings of one rule or of all."""
    return Response(await _checker.page(query), media_type="application/json")
