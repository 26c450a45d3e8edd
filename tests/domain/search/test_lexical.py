from datetime import date

from armillary.domain.search.related import related_notes
from armillary.infra.db import transaction


def test_a_name_outranks_a_mention(vault):
    vault.write(
        {
            "mentions.md": "Backups, backups and backups. Restic too, and cron and offsite.",
            "backups.md": "Nightly.",
            "alias.md": "---\naliases: [Restic]\n---\nA tool with a long story to tell.",
            "tagged.md": "---\ntags: [cron]\n---\nA timer with a long story to tell.",
            "described.md": "---\ndescription: Offsite copies\n---\nWith a long story to tell.",
            "The Who.md": "A band.",
            "who is the owner of it.md": "Me.",
        }
    )
    queries = ("backups", "restic", "cron", "offsite", "the who", "The Who.md")
    first = ["backups.md", "alias.md", "tagged.md", "described.md", "The Who.md", "The Who.md"]
    assert [vault.paths(query)[0] for query in queries] == first


def test_each_keystroke_finds_the_note_and_a_whole_word_beats_a_longer_one(vault):
    vault.write({"a.md": "fermentation", "b.md": "car", "c.md": "carburettor", "d.md": "car park", "Zebra.md": ""})
    assert {tuple(vault.paths("fermentation"[:n])) for n in range(2, 13)} == {("a.md",)}
    assert vault.paths("car")[-1] == "c.md"
    assert "c.md" not in vault.paths("car ")
    assert vault.paths("z") == ["Zebra.md"]


def test_nothing_typed_is_syntax(vault):
    vault.write({"a.md": "rye bread"})
    for query in (
        "rye & !(",
        "'rye'; --",
        "rye\0",
        "-rye",
        '"rye',
        "rye %_\\ :*",
        "rye \ud800",
        "^rye =",
        "rye " * 2500,
    ):
        assert vault.paths(query) == ["a.md"], query
    for query in ("", " ", "%", "\0", "_", "x" * 10_000, "zzqx"):
        assert vault.paths(query) == [], query
    assert vault.paths("rye", folder="\0x", tag="%", type="\0y") == []


def test_a_long_query_is_searched_by_its_rarest_terms(vault):
    common = " ".join(f"word{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(200))
    vault.write({f"{n}.md": common for n in range(5)} | {"rare.md": "quokka"})
    assert "rare.md" in vault.paths(f"{common} quokka {common}")


def test_words_that_stand_together_beat_the_same_words_apart(vault):
    filler = "moss " * 20
    vault.write({"apart.md": f"garage {filler} door", "together.md": f"garage door {filler}"})
    assert vault.paths("garage door") == ["together.md", "apart.md"]


def test_a_snippet_shows_properties_only_where_they_are_the_match(vault):
    head = "---\nstatus: booked\ncreated: 2026-03-01\ntags: [sea, travel]\n---\n"
    vault.write(
        {"ferry.md": f"{head}Note: it sails at noon.", "quay.md": f"{head}## Tides\nIt dries.", "buoy.md": head}
    )
    shown = {query: vault.search(query).hits[0].snippet for query in ("noon", "ferry", "quay", "buoy", "booked sea")}
    assert shown == {
        "noon": "Note: it sails at noon.",
        "ferry": "Note: it sails at noon.",
        "quay": "It dries.",
        "buoy": "",
        "booked sea": "status: booked · tags: sea, travel",
    }


def test_a_snippet_marks_list_items_without_markdown(vault):
    vault.write({"a.md": "- rope - two coils\n- [ ] oars\n- [x] flares"})
    (hit,) = vault.search("flares").hits
    assert (hit.snippet, hit.highlights) == ("• rope - two coils • oars ✓ flares", [(28, 34)])


def test_a_hit_is_a_notes_best_section(vault):
    vault.write({"a.md": "## Oven\nhot rye\n## Starter\nfeed the rye starter daily"})
    (hit,) = vault.search("feed rye").hits
    assert (hit.heading, hit.anchor, hit.snippet) == ("Starter", "starter", "feed the rye starter daily")
    assert hit.highlights == [(0, 4), (9, 12)]
    assert [passage.headings for passage in vault.passages("feed rye", public_only=True)] == [("Starter",), ("Oven",)]


def test_filters_apply_before_the_limit(vault):
    vault.write(
        {f"talk10/{n}.md": "---\ndate: 2020-01-01\ntags: [ab]\n---\nrye rye rye" for n in range(20)}
        | {
            "talk1/deep/a.md": "---\ndate: 2020-01-01\n---\nrye and much else",
            "tagged.md": "---\ndate: 2020-01-01\n---\nrye and much else #A/b",
            "typed.md": "---\ndate: 2020-01-01\ntype: Recipe\n---\nrye and much else",
            "2019-05-05.md": "rye and much else",
            "undated.md": "rye and much else",
        }
    )
    assert vault.paths("rye", 1, folder="talk1/") == ["talk1/deep/a.md"]
    assert vault.paths("rye", 1, tag="#a") == vault.paths("", tag="a/b") == ["tagged.md"]
    assert vault.paths("rye", 1, type="recipe") == ["typed.md"]
    assert vault.paths("rye", before=date(2020, 1, 1)) == ["2019-05-05.md"]
    assert vault.paths("rye", after=date(2020, 1, 2)) == ["undated.md"]
    assert vault.paths("rye", after=date(2019, 5, 5), before=date(2019, 5, 6)) == ["2019-05-05.md"]
    assert vault.paths("rye", folder="nowhere") == vault.paths("", folder="nowhere") == []


def test_excluded_deleted_and_renamed_notes_are_never_returned(vault):
    vault.write(
        {".obsidian/app.json": '{"userIgnoreFilters": ["old/"]}'} | dict.fromkeys(("old/a.md", "b.md", "c.md"), "rye")
    )
    assert vault.paths("rye") == ["b.md", "c.md"]
    (vault.root / "b.md").unlink()
    (vault.root / "c.md").rename(vault.root / "d.md")
    vault.update_graph()
    assert vault.paths("rye") == []
    vault.update_search()
    assert vault.paths("rye") == ["d.md"]


def test_related_notes_share_a_subject_and_no_link(vault):
    bread = "rye starter hydration crumb"
    vault.write(
        {f"other{n}.md": f"unrelated matter number {n}" for n in range(20)}
        | {
            "a.md": f"{bread} [[to]]",
            "to.md": bread,
            "from.md": f"{bread} [[a]]",
            "kin.md": bread,
            "far.md": "rye whisky",
        }
    )
    with transaction() as db:
        assert [note.path for note in related_notes(db, "a", 8).related] == ["kin.md"]
