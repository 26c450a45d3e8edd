import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary_companion.masking import MASK, mask, possible_secrets
from armillary_companion.scrubbing import MAX_PAYLOAD, MAX_STRING, TRIMMED, scrub, scrub_text

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "Zq7" * 14
ISSUED = [
    *(prefix + RANDOM for prefix in ("sk-ant-api03-", "sk-proj-", "ghp_", "github_pat_", "glpat-", "xoxb-", "xai-")),
    *(prefix + RANDOM for prefix in ("AIza", "hf_", "npm_", "tskey-auth-", "sk_live_")),
    *(prefix + RANDOM for prefix in ("gsk_", "dop_v1_", "GOCSPX-", "shpat_", "hvs.", "discord.com/api/webhooks/12/")),
    "arm_" + RANDOM + "x",
    "AKIA" + "Q7" * 8,
    f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
]


@pytest.mark.parametrize("secret", ISSUED)
@pytest.mark.parametrize("around", ["{}", "use {} here", "'{}'", "line\\n{}"])
def test_an_issued_token_is_masked_wherever_it_stands(secret, around):
    assert mask(around.format(secret)) == around.format(MASK)


@pytest.mark.parametrize(
    "template",
    [
        "export DB_PASSWORD={} && make",
        "PGPASSWORD='{}' psql",
        "AWS_SECRET_ACCESS_KEY={}",
        '{{"apiKey": "{}", "n": 1}}',
        '{{\\"client_secret\\": \\"{}\\"}}',
        "password: {}",
        "postgres://shop:{}@db:5432/shop",
        "https://example.com/?access_token={}&page=2",
        "curl -H 'Authorization: Bearer {}' localhost",
        "Authorization: Basic {}",
        "curl -s -u admin:{} localhost",
        "deploy --api-token {} --force",
        "mysql --password={} shop",
        "mysql -u root -p{} shop",
        "sshpass -p '{}' ssh box",
        'password          = "{}"',
        "'password' => '{}',",
        'apiKey := "{}"',
    ],
)
@pytest.mark.parametrize("secret", ["hunter2hunter2", "c0rrect-h0rse+9"])
def test_a_value_that_its_context_marks_as_secret_is_masked(template, secret):
    assert mask(template.format(secret)) == template.format(MASK)


def test_a_private_key_is_masked_even_when_its_end_was_cut_off():
    key = f"-----BEGIN OPENSSH {'PRIVATE'} KEY-----\n{RANDOM}\n"
    assert mask(f"a\n{key}-----END OPENSSH PRIVATE KEY-----\nb") == f"a\n{MASK}\nb"
    assert mask(f"a\n{key}") == f"a\n{MASK}"


@pytest.mark.parametrize(
    "text",
    [
        "def login(user: str, password: str) -> None:",
        "token = lexer.next_token()",
        "tokens.map(token => token.sha256)",
        "http://localhost:3000?email=ann@example.com",
        '{"url":"http://localhost:3000","to":"ann@example.com"}',
        "SSH_KEY=/home/ann/keys/deploy/id_ed25519 CACHE_KEY=build-2024-linux-x64",
        "docker run --name mysql -p3306:3306 mysql",
        "if token == other_token: pass",
        "max_tokens: 4096",
        'TOKEN="$GITHUB_TOKEN" make release',
        "git checkout task-rename-the-cart-and-all-its-parts",
        "git clone git@example.com:dev/shop.git",
        "open http://localhost:4321/@memory/ops",
        "the bearer of bad news",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    ],
)
def test_ordinary_code_and_prose_are_left_alone(text):
    assert mask(text) == text


def test_a_field_that_is_named_as_a_secret_is_masked():
    scrubbed = scrub({"tool_input": {"headers": {"Authorization": "opaque"}, "password": "swordfish", "tokens": 12}})
    assert scrubbed == {"tool_input": {"headers": {"Authorization": MASK}, "password": MASK, "tokens": 12}}


@pytest.mark.parametrize("offset", range(0, 50, 7))
def test_a_secret_that_lies_across_a_cut_leaves_no_piece(offset):
    secret = "ghp_" + RANDOM
    text = " " * (MAX_STRING * 2 // 3 - offset) + secret + " " * 100_000 + secret + " " * (MAX_STRING // 4 - offset)
    assert "Zq7" not in scrub_text(text)


def test_a_long_text_keeps_its_start_and_its_verdict():
    trimmed = scrub_text("first " + "x" * 1_000_000 + " Exit Code: 3")
    assert (trimmed[:5], trimmed[-12:], TRIMMED in trimmed) == ("first", "Exit Code: 3", True)
    assert scrub_text(trimmed) == trimmed


@pytest.mark.parametrize(
    "bulk",
    [
        ["x" * 30_000] * 2_000,
        [[["y" * 400] * 100] * 100] * 20,
        {str(n): {str(m): "z" * 600 for m in range(200)} for n in range(200)},
    ],
)
def test_an_oversized_payload_is_trimmed_and_keeps_its_ids(bulk):
    scrubbed = scrub({"tool_response": bulk, "session_id": "s", "tool_use_id": "t"})
    assert (scrubbed["session_id"], scrubbed["tool_use_id"]) == ("s", "t")
    assert len(json.dumps(scrubbed)) < 1.2 * MAX_PAYLOAD


ANY_TEXT = st.text(st.characters() | st.sampled_from("\x00\ud83d"), max_size=8)
ANY_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=10,
)


@given(st.dictionaries(ANY_TEXT, ANY_JSON, max_size=4))
def test_whatever_comes_in_is_json_that_postgres_takes(payload):
    scrubbed = scrub(payload)
    assert b"\\u0000" not in json.dumps(scrubbed, allow_nan=False, ensure_ascii=False).encode().replace(b"\\\\", b"")
    assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "template",
    ["git clone https://{}@example.com/a", '{{"auth": "{}"}}', "mysql -p{}", "sshpass -p {}", 'secret      = "{}"'],
)
def test_the_quick_search_of_raw_json_finds_what_masking_would(template):
    assert mask(template.format(RANDOM)) == template.format(MASK)
    assert list(possible_secrets(json.dumps(template.format(RANDOM)).encode()))


def test_a_cookie_header_and_a_random_value_in_any_key_variable_are_masked():
    assert mask(f"curl -H 'Cookie: sid={RANDOM}; a=b' localhost") == f"curl -H 'Cookie: {MASK}' localhost"
    assert mask(f"MAPS_KEY={RANDOM}\nAPP_KEY=base64:{RANDOM}=") == f"MAPS_KEY={MASK}\nAPP_KEY={MASK}"


@pytest.mark.parametrize("text", ['password =\t"swordfish"', 'mysql -u root -p"swordfish"', 'curl -u "me:swordfish" x'])
def test_a_secret_inside_json_that_is_held_as_text_is_masked(text):
    held = json.dumps({"output": text, "exit_code": 0})
    script = f"await run({json.dumps(text)})"
    payload = {"tool_response": [{"text": held}, json.dumps([held])], "tool_input": {"input": script}}
    scrubbed = scrub(payload)
    assert "swordfish" not in json.dumps(scrubbed)
    assert json.loads(scrubbed["tool_response"][0]["text"]) == {"output": mask(text), "exit_code": 0}
    assert scrub(scrubbed) == scrubbed
