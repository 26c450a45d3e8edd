import pytest

from armillary.domain.prices.cost import cost_usd
from armillary.domain.prices.schemas import Usage


def test_each_kind_of_token_has_its_own_price():
    usage = Usage(input=1000, cache_read=10_000, cache_write=2000, output=100)
    assert cost_usd("claude-sonnet-4-5-20250929", usage) == pytest.approx(0.003 + 0.003 + 0.0075 + 0.0015)


def test_an_address_names_the_seller():
    assert cost_usd("gpt-4o", Usage(input=1000), url="https://api.openai.com/v1") == pytest.approx(0.0025)


@pytest.mark.parametrize(
    ("model", "where"), [("mock", {}), ("mock", {"seller": "openai"}), ("gpt-4o", {"url": "http://127.0.0.1:8080/v1"})]
)
def test_an_unknown_price_is_unknown(model, where):
    assert cost_usd(model, Usage(input=1000), **where) is None
