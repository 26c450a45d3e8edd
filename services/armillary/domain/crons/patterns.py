"""The regular expressions that a job's output must match.

They run on pydantic's Rust engine, which never backtracks: its time is at most the pattern's size times the text's.
"""

import math
import re

from pydantic_core import SchemaError, SchemaValidator, ValidationError, core_schema

from armillary.infra.errors import InvalidInputError

MAX_SIZE = 1000


def _size(pattern: str) -> int:
    """An upper bound on its length with every counted repeat written out."""
    added, factors = 0, []
    for repeat in re.finditer(r"\{([\d\s,]+)\}", pattern):
        count = max(map(int, re.findall(r"\d+", "".join(repeat[1].split()))), default=1)
        before = re.sub(r"\\[pP]\{\w+\}$", "x", pattern[: repeat.start()].rstrip())
        if before.endswith((")", "}", "*", "+", "?")):
            factors.append(max(count, 1))
        else:
            added += count
    return (len(pattern) + added) * math.prod(factors)


def _compiled(pattern: str) -> SchemaValidator:
    return SchemaValidator(core_schema.str_schema(pattern=f"(?m){pattern}", regex_engine="rust-regex"))


def check_pattern(pattern: str) -> None:
    if len(pattern) > MAX_SIZE or _size(pattern) > MAX_SIZE:
        raise InvalidInputError(
            f"expect.outputMatches is over {MAX_SIZE} characters with its counts written out. Use + or * for a count."
        )
    try:
        _compiled(pattern)
    except SchemaError as error:
        fault = (
            str(error)
            .strip()
            .splitlines()[-1]
            .strip()
            .removeprefix("error: ")
            .removeprefix("SchemaError: ")
            .rstrip(".")
        )
        raise InvalidInputError(f"expect.outputMatches is not a usable regular expression: {fault}.") from None


def matches(pattern: str, text: str) -> bool:
    """Anywhere in the text. `^` and `$` hold at each line, however it ends."""
    try:
        _compiled(pattern).validate_python(text.replace("\r\n", "\n"))
    except ValidationError:
        return False
    return True
