"""A thousand facts on one subject: ten properties of each of a hundred services. The questions are model-written."""

import random

_SERVICES = """
    billing checkout catalog search inventory shipping payments refunds ledger invoicing pricing coupons reviews ratings
    wishlist basket orders returns warehouse dispatch tracking geocoder routing weather currency fraud identity profile
    consent audit archive exporter importer crawler indexer ranker recommender newsletter mailer messaging chat support
    tickets surveys analytics metrics reports forecast planner calendar booking seating loyalty rewards referrals
    affiliates partners vendors contracts payroll expenses budgets recruiting onboarding training library gallery
    thumbnails transcoder streaming subtitles podcasts playlists comments moderation translation glossary spellcheck
    sitemap redirects banners campaigns auctions bidding wallet vouchers subscriptions licensing telemetry firmware
    sensors lockers couriers customs tariffs insurance claims warranty repairs recycling
    parking lottery karaoke laundry florist bakery aquarium pharmacy
"""
SERVICES, UNKNOWN_SERVICES = _SERVICES.split()[:100], _SERVICES.split()[100:]
_PROPERTIES = [
    (
        "The {} service listens on port {}.",
        range(3000, 9000),
        ["which port is {} on?", "connect to {}, what port number?"],
    ),
    (
        "The {} service is owned by the {} team.",
        ["Atlas", "Borealis", "Comet"],
        ["who owns {}?", "who is responsible for {}?"],
    ),
    (
        "The {} service is written in {}.",
        ["Go", "Rust", "Python"],
        ["what language is {} written in?", "which language does {} use?"],
    ),
    (
        "The {} service is deployed on {}s.",
        ["Monday", "Tuesday", "Thursday"],
        ["when do we deploy {}?", "what day does {} ship?"],
    ),
    (
        "The {} service stores its data in {}.",
        ["Postgres", "MySQL", "MongoDB"],
        ["which database does {} use?", "where is the {} data stored?"],
    ),
    (
        "Requests to the {} service time out after {} seconds.",
        range(2, 60),
        ["what is the timeout for {}?", "calls to {} keep timing out"],
    ),
    (
        "The {} service runs {} replicas in production.",
        range(2, 20),
        ["how many {} replicas are there?", "how many instances of {} run in prod?"],
    ),
    (
        "Logs of the {} service are kept for {} days.",
        range(7, 90),
        ["how long do we keep {} logs?", "what is the log retention of {}?"],
    ),
    (
        "The {} service has a memory limit of {} GB.",
        range(1, 16),
        ["how much memory may {} use?", "{} was OOM killed, how much RAM does it have?"],
    ),
    (
        "The {} service is backed up every {} hours.",
        range(2, 24),
        ["how often is {} backed up?", "what is the backup schedule of {}?"],
    ),
]
_UNKNOWN_PROPERTIES = [
    "which licence is {} under?",
    "what is the test coverage of {}?",
    "where is the {} repo?",
    "does {} support IPv6?",
    "what does {} cost us a month?",
]


def crowd_of_facts() -> dict[str, str]:
    """Each with a question that it alone answers."""
    chance = random.Random(7)
    return {
        fact.format(service, chance.choice(values)): chance.choice(questions).format(service)
        for service in SERVICES
        for fact, values, questions in _PROPERTIES
    }


def absent_questions() -> dict[str, list[str]]:
    """Those that no fact answers, although many come close."""
    return {
        "an unknown service": [asked[0].format(name) for name in UNKNOWN_SERVICES[:5] for *_, asked in _PROPERTIES],
        "an unknown property": [asked.format(name) for name in SERVICES[::10] for asked in _UNKNOWN_PROPERTIES],
    }
