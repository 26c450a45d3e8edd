"""Masks secrets in text. The server imports this too, so both ends agree on what a secret is.

Every pattern starts with a literal or runs only when a cheap test passes, and none backtracks far:
this reads whatever a tool printed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

MASK = "[redacted]"

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z0-9 ]{0,50}-----|\Z)", re.DOTALL
)
# Tokens that their issuer marks with a prefix. The keys are what `in` looks for first.
_ISSUED = {
    "sk-": r"sk-(?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}",
    "k_live_": r"[sr]k_live_\w{16,}",
    "k_test_": r"[sr]k_test_\w{16,}",
    "gh": r"gh[pousr]_[A-Za-z0-9]{20,}",
    "github_pat_": r"github_pat_\w{20,}",
    "glpat-": r"glpat-[\w-]{16,}",
    "xox": r"xox[a-z]-[\w-]{10,}",
    "xapp-": r"xapp-\d-[\w-]{10,}",
    "xai-": r"xai-[A-Za-z0-9]{20,}",
    "AKIA": r"AKIA[0-9A-Z]{16}",
    "ASIA": r"ASIA[0-9A-Z]{16}",
    "AIza": r"AIza[\w-]{30,}",
    "ya29.": r"ya29\.[\w-]{20,}",
    "hf_": r"hf_[A-Za-z0-9]{30,}",
    "npm_": r"npm_[A-Za-z0-9]{30,}",
    "pypi-": r"pypi-[\w-]{50,}",
    "tskey-": r"tskey-[\w-]{16,}",
    "whsec_": r"whsec_\w{20,}",
    "gsk_": r"gsk_[A-Za-z0-9]{30,}",
    "dop_v1_": r"dop_v1_\w{30,}",
    "GOCSPX-": r"GOCSPX-[\w-]{20,}",
    "shpat_": r"shpat_[A-Za-z0-9]{30,}",
    "hvs.": r"hvs\.(?=[\w-]{0,200}\d)[\w-]{24,}",
    "discord.com": r"discord\.com/api/webhooks/\d{1,30}/[\w-]{20,}",
    "SG.": r"SG\.[\w-]{16,64}\.[\w-]{16,}",
    "AGE-SECRET-KEY-": r"AGE-SECRET-KEY-\w{20,}",
    "arm_": r"arm_(?=[\w-]{0,43}[A-Z])[\w-]{43}",
    "eyJ": r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*",
    "hooks.slack.com": r"hooks\.slack\.com/services/[\w/]{20,}",
}
# A token may follow a newline that is still escaped, as in JSON printed by a tool.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
_ISSUED_PATTERNS = [(hint, re.compile(_START + pattern, re.ASCII)) for hint, pattern in _ISSUED.items()]

_URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,200}:)(?!\d{1,5}(?:\\?[\"']|\?\w{1,50}=))[^\s/]{1,200}(?=@)")
_AUTHORIZATION = re.compile(
    r"(?i)(authorization[\"'\\]{0,2}\s?[:=]\s?[\"'\\]{0,2}(?:basic|token|bearer) |bearer (?=[\w.~+/-]{0,64}\d))"
    r"[\w.~+/=-]{8,}"
)
_CURL_USER = re.compile(r"(curl\b[^\n]{0,300}? (?:-u|--user)[ =]?[\"']?[^\s:\"']{1,100}:)[^\s\"'$]+")
# What comes before the secret is the first group.
_INTRODUCED = {
    "_KEY=": r"(_KEY=[\"']?)(?:base64:|[a-z]{2,8}_)?(?=[\w+/]{0,64}\d)[A-Za-z0-9][A-Za-z0-9+/]{19}[\w+/=-]*",
    "ookie: ": r"([Cc]ookie: )[\w.-]{1,64}=[^\s\"'\\${<][^\r\n\"'\\]{7,}",
    "mysql": r"(mysql(?:dump|admin)? [^\n|;&]{0,200}?(?<= )-p[\"']?)(?!\d{1,5}:\d)[^\s\"'$<\[][^\s\"']{3,}",
    "https://": r"(https://)(?=[A-Za-z]{0,64}\d)[A-Za-z0-9]{32,200}(?=@)",
    '"auth"': r'("auth": ?")[A-Za-z0-9+/]{16,}={0,2}(?=")',
    "sshpass": r"(sshpass -p ?[\"']?)[^\s\"'$<\[][^\s\"']{3,}",
}
_INTRODUCED_PATTERNS = [(hint, re.compile(pattern)) for hint, pattern in _INTRODUCED.items()]

_WORDS = ("passw", "passphrase", "secret", "token", "key", "credential", "_pwd", "_pass")
_NAME = (
    r"(?:passw(?:or)?d|passphrase|secret|token|credentials?|_pwd|_pass"
    r"|(?:api|access|secret|private|signing|encryption|account|master|license)[_-]?key(?:_base)?)"
)
_SECRET_NAME = re.compile(rf"(?i)(?:{_NAME}|^authorization|^cookie)$")
_ASSIGNED = re.compile(
    rf"(?i)(?P<name>{_NAME}(?:\\?[\"'])?"
    r"(?P<sign>[ \t]{0,40}(?:(?::=|=>)(?= ?\\?[\"'])|[:=])[ \t]{0,3}))"
    r"(?:(?P<quote>\\?[\"'])(?P<quoted>[^\n]{1,500}?)(?P=quote)|(?P<bare>[^\s\"'\\&;,=][^\s\"'\\&;,]{0,499}))"
)
_FLAG = re.compile(rf"(?i)(--[\w-]{{0,20}}{_NAME} [\"']?)[^\s\"'$<-][^\s\"']{{3,}}")
_PLACEHOLDER = ("$", "<", "{", "%", "[")
_CODE = re.compile(r"[A-Za-z_.]+[)\]}:]*|[\w.]+[(\[].*|\d{1,5}[)\]}]*")

# For raw JSON. Each finds at least what its counterpart above would find in the strings that the JSON spells.
_RAW = [(hint.encode(), re.compile(pattern.encode())) for hint, pattern in _ISSUED.items()]
_RAW += [
    (b"PRIVATE KEY", re.compile(rb"PRIVATE KEY")),
    (b"@", re.compile(rb"://[^ /\n]{0,2500}@")),
    (b"curl", re.compile(rb"curl.{0,2000}? (?:-u|--user)")),
    (b"mysql", re.compile(rb"mysql.{0,2000}? -p")),
    (b'"auth', re.compile(rb'"auth\\{1,3}":')),
    (b"sshpass", re.compile(rb"sshpass -p")),
]
_RAW_NAMES = (b"passw(?:or)?d", b"passphrase", b"secret", b"token", b"credentials?", b"_pwd", b"_pass", b"cookie")
_RAW_LOWER = [
    (name[:4].rstrip(b"("), re.compile(name + rb"""(?:\\n)?[\\"']{0,5}(?: |\\t){0,40}[:=]"""))
    for name in (*_RAW_NAMES, b"key(?<=[isetgnr_-]key)(?:_base)?")
]
_RAW_LOWER += [(word, re.compile(word)) for word in (b"authorization", b"bearer ")]
_RAW_LOWER += [(b"--", re.compile(rf"--[\w\x80-\xff-]{{0,80}}{_NAME} ".encode()))]


def possible_secrets(lines: bytes) -> Iterator[int]:
    """Offsets into lines of JSON. Masking changes nothing in a line that has none, unless it escapes plain ASCII."""
    for text, patterns in ((lines, _RAW), (lines.lower(), _RAW_LOWER)):
        for hint, pattern in patterns:
            if hint in text:
                yield from (found.start() for found in pattern.finditer(text))


def names_a_secret(key: str) -> bool:
    """Whether a JSON key says that its value is a secret."""
    return _SECRET_NAME.search(key[-40:]) is not None


def _mask_assigned(match: re.Match[str]) -> str:
    value, name = match["quoted"] or match["bare"], match["name"]
    if len(value) < 4 or value.startswith(_PLACEHOLDER):
        return match[0]
    if match["quote"]:
        return f"{name}{match['quote']}{MASK}{match['quote']}"
    # `token = next_token` and `password: str` are code. `PASSWORD=swordfish` is a variable being set.
    is_variable = match["sign"] == "=" and name.isupper()
    is_password = (
        name.lower().startswith("passw") and match["sign"] in ("=", ": ") and value.isalpha() and len(value) > 8
    )
    return match[0] if _CODE.fullmatch(value) and not (is_variable or is_password) else name + MASK


def mask(text: str) -> str:
    """`text` with each secret replaced by `MASK`. Masking twice changes nothing more."""
    if len(text) < 10:
        return text
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    for hint, pattern in _ISSUED_PATTERNS:
        if hint in text:
            text = pattern.sub(MASK, text)
    if "://" in text and "@" in text:
        text = _URL_PASSWORD.sub(rf"\1{MASK}", text)
    lower = text.lower()
    if "bearer " in lower or "authorization" in lower:
        text = _AUTHORIZATION.sub(rf"\1{MASK}", text)
    if "curl" in text:
        text = _CURL_USER.sub(rf"\1{MASK}", text)
    for hint, pattern in _INTRODUCED_PATTERNS:
        if hint in text:
            text = pattern.sub(rf"\1{MASK}", text)
    for word in _WORDS:
        if word in lower:
            return _FLAG.sub(rf"\1{MASK}", _ASSIGNED.sub(_mask_assigned, text))
    return text
