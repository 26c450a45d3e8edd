import pytest

from armillary.domain.upkeep.mentions import linked, mentions_in


def phrases(text):
    return [mention.phrase for mention in mentions_in(text)]


def test_phrases_come_longest_first_and_stop_at_punctuation():
    assert phrases("Use Payment Gateway, always.") == [
        *("Use Payment Gateway", "Payment Gateway", "Use Payment"),
        *("Payment", "Gateway", "always", "Use"),
    ]


@pytest.mark.parametrize(
    "text", ["`Redis`", "[[Redis]]", "[[db|Redis]]", "[Redis](db.md)", "https://x.example/Redis", "src/Redis", "#Redis"]
)
def test_code_links_and_paths_are_left_alone(text):
    assert phrases(f"in the {text}") == []


def test_a_name_is_found_in_a_script_without_spaces():
    assert "支付网关" in phrases("部署前先检查支付网关的配置")


def test_the_link_reads_as_the_text_did():
    text = "Ask the Payment Gateway."
    mention = next(each for each in mentions_in(text) if each.phrase == "Payment Gateway")
    assert linked(text, mention, "payment gateway") == "Ask the [[Payment Gateway]]."
    assert linked(text, mention, "ops/payment-gateway.md") == "Ask the [[ops/payment-gateway|Payment Gateway]]."
    assert linked(text, mention, "c# notes") is None
