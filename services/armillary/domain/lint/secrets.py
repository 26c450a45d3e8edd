"""Finds pasted secrets.

The companion's masking says where one may be. It errs towards hiding, so each value that it would hide must also
look real. No part of a value, and nothing else from its line but the name before it, goes into a finding.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from armillary.domain.lint.findings import Found
from armillary_companion.masking import MASK, mask

_ISSUERS = {
    r"sk-ant-": "an Anthropic key",
    r"sk-(?=.*[A-Za-z0-9]{16})": "an API key",
    r"[sr]k_(?:live|test)_|whsec_": "a Stripe key",
    r"gh[pousr]_|github_pat_": "a GitHub token",
    r"glpat-": "a GitLab token",
    r"xox[a-z]-|xapp-|hooks\.slack\.com": "a Slack token",
    r"AKIA|ASIA": "an AWS access key",
    r"AIza|ya29\.|GOCSPX-": "a Google key",
    r"tskey-": "a Tailscale key",
    r"arm_": "an Armillary token",
    r"eyJ": "a signed web token",
    r"AGE-SECRET-KEY-": "an age key",
    r"xai-|hf_|npm_|pypi-|gsk_|dop_v1_|shpat_|hvs\.|SG\.|discord\.com": "an access token",
}
_ISSUER_PATTERNS = [(re.compile(prefix), kind) for prefix, kind in _ISSUERS.items()]
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?!-----).){0,200}?[A-Za-z0-9+/]{40}", re.DOTALL
)
_INVENTED = re.compile(
    r"(?i)example|sample|your|dummy|fake|placeholder|change.?(?:me|it)|redacted|xxxx|\*\*\*|\.\.\.|…|<.*>|\{\{|\$\{"
)
_TUTORIAL = re.compile(r"(?i)passw|p@ssw|secret|token|test|demo|admin|12345|abcde|abc123|qwerty")
_EXPRESSION = re.compile(r"[\w.]+[(\[].*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[~.]{0,2}/.*|\w+://.*|[\d.:/TZ+-]+")
_NAME = re.compile(r"(?i)(?<![\w-])([a-z_-]{2,40})[\\\"'*`]{0,3}[ \t]*(?::=|=>|[:=]| )[ \t]*[\\\"'`]{0,2}\Z")
_TELLING = re.compile(r"(?i)pass|pwd|secret|token|key|credential|bearer|basic|cookie|auth")
_SPACED_KEY = re.compile(r" (?=[Kk]ey ?[:=])")
_COMMAND = re.compile(r"curl|mysql|sshpass")
_IN_ADDRESS = re.compile(r"://\S*[?&][\w-]*=\Z")


def find_secrets(path: str, text: str) -> Iterator[Found]:
    text = _as_assignments(text)
    if mask(text) == text:
        return
    line, done = 1, 0
    for block in _KEY_BLOCK.finditer(text):
        line, done = line + text.count("\n", done, block.start()), block.start()
        yield Found("secret", path, f"Holds a private key: {MASK}", line, "PRIVATE KEY")
    for number, written in enumerate(text.split("\n"), 1):
        for before, value in _hidden(written.replace(MASK, "")):
            if verdict := _judge(before, value):
                yield Found("secret", path, verdict[0], number, verdict[1])
                break


def _as_assignments(text: str) -> str:
    """The masking knows `api_key: value`, and a note says `**API key:** value`. No line moves."""
    text = (
        text.replace("`", "").replace(":**", ":").replace("**:", ":").replace("：", ": ").replace("密码", " password")
    )
    return _SPACED_KEY.sub("_", text)


def _hidden(line: str) -> Iterator[tuple[str, str]]:
    """Each value that masking takes out of a line, after the text that leads up to it. Not one cut short by hand."""
    kept = mask(line).split(MASK)
    start = len(kept[0])
    for number, (before, after) in enumerate(pairwise(kept), 2):
        end = len(line) - len(after) if number == len(kept) else line.find(after, start + 1)
        if end < start:
            return
        if not after.startswith(("...", "…", "***")):
            yield before[-300:], line[start:end]
        start = end + len(after)


def _judge(before: str, value: str) -> tuple[str, str] | None:
    """The message and the words that mark the place, if the value looks real."""
    value = value.strip("`*").rstrip(".)]}|")
    if value.startswith("-----") or _INVENTED.search(value):
        return None
    for prefix, kind in _ISSUER_PATTERNS:
        if (issued := prefix.match(value)) and len(value) >= 15:
            # A clipped page's pictures have signed addresses, which are not the owner's secrets.
            borrowed = issued[0] in ("eyJ", "AKIA", "ASIA") and _IN_ADDRESS.search(before)
            real = len(set(value[issued.end() :])) >= 8 and not borrowed
            return (f"Holds what looks like {kind}: {issued[0]}{MASK}", issued[0]) if real else None
    if _IN_ADDRESS.search(before) and not re.search(r"(?i)[?&](?:api_?key|access_token|password)=\Z", before):
        return None
    if not _looks_chosen(value):
        return None
    if (name := _NAME.search(before)) and _TELLING.search(name[1]):
        return f"Gives “{name[1]}” a value that looks real: {MASK}", name[1].partition("_")[0]
    if "://" in before.rpartition(" ")[2]:
        return f"Holds an address with a password: {MASK}", "://"
    command = _COMMAND.search(before)
    return (f"Gives {command[0]} a password: {MASK}", command[0]) if command else None


def _looks_chosen(value: str) -> bool:
    """Prose and code have no digits among their letters, and a tutorial's password says that it is one."""
    if len(value) < 8 or not value.isascii() or " " in value or _EXPRESSION.fullmatch(value):
        return False
    mixed = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
    return mixed and len(set(value)) >= 6 and not _TUTORIAL.search(value)
