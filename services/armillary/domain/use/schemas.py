from pydantic import Field

from armillary.infra.schema import ApiModel


class NoteUse(ApiModel):
    id: str
    path: str
    count: int = Field(description="How many sessions have used it.")
    last_at: int = Field(description="When one last did, in epoch milliseconds.")


class Use(ApiModel):
    notes: list[NoteUse] = Field(description="In order of path. A note that was never used is left out.")
