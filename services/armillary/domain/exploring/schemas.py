from datetime import date

from pydantic import Field

from armillary.infra.schema import ApiModel


class Community(ApiModel):
    id: str = Field(description="The id of the member that is best linked within it.")
    name: str = Field(description="That member's title.")
    nodes: list[str]


class Communities(ApiModel):
    revision: int = Field(description="Of the graph.")
    communities: list[Community] = Field(description="The largest first. A node with no link is in none.")


class Dates(ApiModel):
    dates: dict[str, date] = Field(description="By node id. The same date that search filters by.")


class Section(ApiModel):
    name: str
    path: str = Field(description="Of the `MEMORY.md` that has this heading.")
    nodes: list[str] = Field(description="What it links to, unless an earlier section does.")


class Sections(ApiModel):
    sections: list[Section]
