"""A streamed question, read line by line."""

import json
from contextlib import contextmanager


@contextmanager
def asking(stack, question, **fields):
    """Yields the lines once the question is accepted. Leaving the block hangs up."""
    body = {"question": question, "stream": True, **fields}
    with stack.client(stack.token) as client, client.stream("POST", "/api/ask", json=body) as response:
        assert (response.status_code, response.headers["content-type"]) == (200, "application/x-ndjson")
        yield map(json.loads, response.iter_lines())


def streamed(stack, question, **fields):
    with asking(stack, question, **fields) as lines:
        return list(lines)


def first_text(lines):
    return next(line["text"] for line in lines if line["type"] == "delta" and line["text"])


def text_of(lines):
    return "".join(line["text"] for line in lines if line["type"] == "delta")
