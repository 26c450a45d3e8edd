from typing import Annotated

from pydantic import Field

from armillary.infra.schema import ApiModel


class Need(ApiModel):
    id: str = Field(description="The same for as long as this occasion lasts.")
    kind: str = Field(description="Later releases add kinds.")
    title: str = Field(description="Holds names only, and no prompt or command.")
    detail: str | None = None
    host: str | None = None
    session_id: str | None = None
    link: str = Field(description="The dashboard's address of the cause, from its `#`.")
    since: int | None = None
    demo: bool = False


class NeedList(ApiModel):
    needs: list[Need] = Field(description="The most pressing first, and at most 200.")
    total: int


class Dismissal(ApiModel):
    ids: list[Annotated[str, Field(max_length=500)]] = Field(max_length=1000)
