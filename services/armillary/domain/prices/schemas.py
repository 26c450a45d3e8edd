"""Tokens, counted the same way for every provider."""

from pydantic import Field

from armillary.infra.schema import ApiModel


class Usage(ApiModel):
    input: int = Field(0, description="Without the tokens that were read from or written to the cache.")
    cache_read: int = 0
    cache_write: int = 0
    output: int = Field(0, description="Reasoning included.")
