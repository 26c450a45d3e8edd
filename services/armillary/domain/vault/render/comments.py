"""Removes `%% comments %%`, which may span blocks and so must go before the text is parsed."""

from bisect import bisect_right

import pyromark

from armillary.domain.vault.markdown import options_for


def without_comments(text: str) -> str:
    """A comment cannot open in code. One that opens a line and is never closed runs to the end."""
    if "%%" not in text:
        return text
    data = text.encode()
    starts, ends = _code_ranges(text)
    kept: list[bytes] = []
    done = search_from = 0
    while (opening := data.find(b"%%", search_from)) >= 0:
        code = bisect_right(starts, opening) - 1
        if code >= 0 and opening < ends[code]:
            search_from = ends[code]
            continue
        before = data[done:opening].rstrip(b" \t")
        opens_line = before.endswith(b"\n") or not (before or done) or (not before and data[done - 1] == 10)
        closing = data.find(b"%%", opening + 2)
        if closing < 0 and not opens_line:
            break
        end = closing + 2 if closing >= 0 else len(data)
        # An empty line left in a comment's place would split the paragraph or table around it.
        whole_lines = opens_line and data[end : end + 1] == b"\n"
        kept.append(before if whole_lines else data[done:opening])
        done = search_from = end + whole_lines
    return b"".join([*kept, data[done:]]).decode()


def _code_ranges(text: str) -> tuple[list[int], list[int]]:
    spans = [
        span
        for event, span in pyromark.events_with_range(text, options=options_for(text))
        if isinstance(event, dict)
        and (event.keys() & {"Code", "InlineMath", "DisplayMath"} or event.get("End") == "CodeBlock")
    ]
    return [span["start"] for span in spans], [span["end"] for span in spans]
