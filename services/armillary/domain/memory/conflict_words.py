"""The English that the rules of `conflicts` know. Each group is separated by a bar or a line break."""

from armillary.domain.search.stop_words import STOP_WORDS
from armillary.domain.search.words import stem


def _groups(text: str) -> list[list[str]]:
    return [words for group in text.replace("\n", "|").split("|") if (words := group.split())]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


NEGATIONS = _words("""
    no not never nobody none nothing dont doesnt didnt isnt arent wasnt cant cannot wont mustnt shouldnt without
    avoid forbidden prohibited banned disallowed disabled disable off skip optional unsafe unsupported stopped
""")
ADDITIVE = _words("also too supports another additionally both either sometimes")
"""They say that something is true as well, and not instead."""
PAST = _words("was were previously formerly originally")
CONDITIONS = _words("when if unless except during while until")

FILLER = frozenset(map(stem, STOP_WORDS)) | _stems("""
    use run listen serve set keep live stay store go get make take happen need must always please prefer want like
    allow permit enable require mandatory fine ok okay safe may might shall currently actually really still anymore
    longer ever every new default send sent locate find reach reachable available accept expose bind sit put turn
    switch move change become one via within per least done write written base hold last long around approximately
    exactly directly straight choice chosen pick name project repo repository codebase team code number
""")

SYNONYMS = {
    stem(word): stem(group[0])
    for group in _groups("""
        database db | production prod | development dev | configuration config | documentation docs doc
        deploy deployment ship release rollout | kubernetes k8s | postgres postgresql | javascript js | typescript ts
        directory folder dir | limit cap maximum max | minimum min | delete remove purge drop | dependency package deps
        authentication auth | environment env | indent indentation | retain retention | expire expiry expiration ttl
        application app | retry attempt | start begin | meeting meet | review reviewer approval approve approver
        format formatter | lint linter | test testing | size large big | edit modify | golang go | backup backed
    """)
    for word in group
}

RIVALS = {
    stem(word): f"rival{number}"
    for number, group in enumerate(
        _groups("""
        npm yarn pnpm bun | pip poetry uv conda pipenv | tabs spaces | postgres mysql mariadb sqlite mongodb dynamodb
        main master develop trunk | pytest unittest nose | jest vitest mocha | black ruff yapf flake8 pylint
        prettier biome eslint | react vue svelte angular | webpack vite rollup esbuild parcel | aws gcp azure hetzner
        python typescript javascript rust java kotlin ruby php | nginx apache caddy traefik haproxy | maven gradle bazel
        github gitlab bitbucket jenkins circleci | redis memcached | kafka rabbitmq sqs nats | docker podman
        json yaml toml xml csv | rest graphql grpc | rebase squash | utc local | camelcase snake_case kebab-case
        before after | single double | dark light | public private | ascending descending | true false
        synchronous asynchronous | manually automatically | hourly daily nightly weekly monthly quarterly yearly
        monday tuesday wednesday thursday friday saturday sunday | british american | bash zsh fish | vim emacs
        january february march april june july august september october november december | http https | lf crlf
        ubuntu debian alpine fedora | terraform pulumi cloudformation | jira linear trello | slack discord email
        django flask fastapi rails express | mit gpl agpl bsd | cents dollars euros | debug info warning
    """)
    )
    for word in group
}
"""Of each group, one thing usually has only one."""

SETTINGS = {
    stem(word): f"setting{number}"
    for number, group in enumerate(
        _groups("""
        staging production development preview sandbox ci locally | frontend backend mobile | client server
        linux macos windows ios android | limit minimum | upload download | read write | primary replica
        unit integration e2e | inbound outbound | internal external | access refresh | free paid | weekday weekend
    """)
    )
    for word in group
}
"""Two texts that name different members of a group speak of different things."""

NUMBERS = {
    word: str(number)
    for number, word in enumerate(_groups("zero one two three four five six seven eight nine ten eleven twelve")[0])
} | {"once": "1", "twice": "2", "fifteen": "15", "twenty": "20", "thirty": "30", "sixty": "60", "ninety": "90"}

UNITS = {
    word: (kind, size)
    for kind, size, words in (
        ("time", 0.001, "ms millisecond milliseconds"),
        ("time", 1, "s sec secs second seconds"),
        ("time", 60, "min mins minute minutes"),
        ("time", 3_600, "h hr hrs hour hours"),
        ("time", 86_400, "d day days"),
        ("time", 604_800, "week weeks"),
        ("time", 2_592_000, "month months"),
        ("time", 31_536_000, "year years"),
        ("size", 1, "kb kib kilobytes"),
        ("size", 1_024, "mb mib megabytes"),
        ("size", 1_024**2, "gb gib gigabytes"),
        ("size", 1_024**3, "tb tib terabytes"),
        ("share", 1, "% percent"),
        ("width", 1, "characters chars columns"),
    )
    for word in words.split()
}
BEFORE_A_VALUE = _words("""
    is are be to at of on by with under above below than least most port version uses use needs need requires
    require has have runs run allows allow keeps keep node nodejs
""")
BEFORE_A_NAME = _words("is are by called named")
