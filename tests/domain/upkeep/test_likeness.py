import pytest

from armillary.domain.upkeep.likeness import relation


@pytest.mark.parametrize(
    ("one", "other", "cosine", "expected"),
    [
        ("The API listens on port 8080", "The API listens on port 9090", 0.99, "conflict"),
        ("Migrations run on deploy", "On deploy, the migrations are run", None, "duplicate"),
        ("The prod db is backed up nightly", "The production database is backed up nightly to S3", None, "duplicate"),
        ("部署前先运行测试", "部署前先运行测试脚本", None, "duplicate"),
        ("Merge on green", "Land it once green", 0.95, "duplicate"),
        ("Merge on green", "Land it once green", None, None),
        ("Retry the flaky tests", "Retry only the flaky tests", 0.98, "cluster"),
        ("Worker 3 handles invoices", "Worker 4 handles invoices", 0.97, "cluster"),
        ("The billing service logs to Loki", "The search service logs to Loki", None, "cluster"),
        ("Prices are in cents", "Deploys need a green build", 0.2, None),
    ],
)
def test_two_facts_are_related_the_same_way_in_either_order(one, other, cosine, expected):
    assert relation(one, other, cosine) == relation(other, one, cosine) == expected
