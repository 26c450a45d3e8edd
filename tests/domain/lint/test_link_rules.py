import json

import pytest

from tests.support.linting import LOGSEQ, Linted

VAULT = {
    "lessons/Kiln firing.md": "---\nalias: Bisque\n---\n# Firing the kiln\n\n## Cooling down\n\nSlowly. ^slow-one\n",
    "lessons/Café crème.md": "",
    "lessons/202401011200 Glaze chemistry.md": "",
    "lessons/Chapter 11.md": "",
    "lessons/Plan A.md": "",
    "lessons/React.md": "",
    "lessons/Scudo.md": "",
    "lessons/kubectl.md": "",
    "lessons/Notes on the desktop.md": "",
    "lessons/C.md": "",
    "笔记/《思考·快与慢》.md": "",
    "笔记/个人知识管理.md": "",
    "笔记/前端开发指南.md": "",
    "pictures/tide curve.png": "",
}


@pytest.mark.parametrize(
    ("link", "rule", "suggested"),
    [
        ("[[Kiln fring]]", "broken-link", "[[Kiln firing]]"),
        ("[[Klin firing#Cooling down|the kiln]]", "broken-link", "[[Kiln firing#Cooling down|the kiln]]"),
        ("![[kiln_firing]]", "broken-link", "![[Kiln firing]]"),
        ("[[old/Kiln firing]]", "broken-link", "[[Kiln firing]]"),
        ("[how](../Kiln%20firing.md)", "broken-link", "[how](../lessons/Kiln%20firing.md)"),
        ("[[bisque]]", "broken-link", "[[Kiln firing|bisque]]"),
        ("[[Firing the kiln]]", "broken-link", "[[Kiln firing|Firing the kiln]]"),
        ("[[Cafe creme]]", "broken-link", "[[Café crème]]"),
        ("[[思考，快与慢]]", "broken-link", "[[《思考·快与慢》]]"),
        ("| a |\n|---|\n| [[Kiln fring\\|x]] |", "broken-link", "[[Kiln firing\\|x]]"),
        ("[[个人知识管里]]", "missing-note", "[[个人知识管理]]"),
        ("[[firing kiln]]", "missing-note", "[[Kiln firing]]"),
        ("[[Glaze chemistry]]", "missing-note", "[[202401011200 Glaze chemistry]]"),
        ("![[tide-curve.jpg|200]]", "missing-attachment", "![[tide curve.png|200]]"),
        ("![](img/tide%20curve.png)", "missing-attachment", "![](../pictures/tide%20curve.png)"),
        ("[[Kiln firing#Cooling dwon]]", "broken-anchor", "[[Kiln firing#Cooling down]]"),
        ("[[Kiln firing#Cooling]]", "broken-anchor", "[[Kiln firing#Cooling down]]"),
        ("![[Kiln firing#^slow-oen1]]", "broken-anchor", None),
        ("![[Kiln firing#^slowone]]", "broken-anchor", "![[Kiln firing#^slow-one]]"),
        ("# Wedging clay\n[up](#wedgin-clay)", "broken-anchor", "[up](#wedging-clay)"),
        ("[gone](gone.md)", "broken-link", None),
        ("![[Gone]]", "broken-link", None),
        *(
            (f"[[{name}]]", "missing-note", None)
            for name in (
                "Chapter 12",
                "Plan B",
                "Reach",
                "sudo",
                "kubectx",
                "Notes on the laptop",
                "C++",
                "后端开发指南",
            )
        ),
    ],
)
def test_a_broken_link_is_offered_only_a_likely_target_and_that_mends_it(tmp_path, link, rule, suggested):
    vault = Linted(tmp_path, VAULT | {"notes/a.md": link})
    (finding,) = vault.links
    assert (finding.rule, [one.text for one in finding.suggestions]) == (rule, [suggested] if suggested else [])
    if suggested:
        vault.edit({"notes/a.md": f"# Wedging clay\n{suggested}"})
        assert vault.links == []


def test_what_only_looks_broken_is_passed_over(tmp_path):
    links = """
        [[KILN FIRING#cooling DOWN]] [[Kiln firing#Firing the kiln#Cooling down]] [[Kiln firing#^slow-one]]
        [folder](lessons/) [hidden](.github/ci.yml) [outside](../../src/main.py) [web](https://example.com/x#y)
        [[2031-04-09]] [[2031-W15]] [[{{title}}]] `[[In code]]` [[tide curve.png#page=2]]
        <a id="own"></a> [own](#own) [second](#twice-1) [top](#top) [[recipes]]
    """
    files = {
        "a.md": "\n".join(map(str.strip, links.split("\n"))) + "\n# Twice\n# Twice\n",
        ".github/ci.yml": "",
        ".memory/recipes.md": "[[Nowhere]] [gone](gone.md)",
        ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["archive/"]}),
        "archive/old.md": "[gone](gone.md)",
        "Extras/Templates/daily.md": "[gone](gone.md)",
        "node_modules/x/README.md": "[gone](gone.md)",
        "own choice.md": "---\nlint-skip: broken-link, missing-note\n---\n[gone](gone.md) [[Nowhere]]",
    }
    assert Linted(tmp_path, VAULT | files).links == []


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_each_use_of_a_broken_link_has_its_own_line(tmp_path, ending, encoding):
    lines = ["---", "title: é", 'up: "[[a.md.md]]"', "---", "`[x](gone.md)`", "", "$$", "a", "", "b", "$$", ""]
    text = ending.join([*lines, "[x](gone.md)", "", "> 日本 [y](gone.md)"])
    vault = Linted(tmp_path, {"b.md": text.encode(encoding)})
    assert vault.places("broken-link") == [("b.md", 3), ("b.md", 13), ("b.md", 15)]


def test_a_missing_note_is_one_finding_and_the_most_wanted_is_first(tmp_path):
    vault = Linted(tmp_path, {"a.md": "[[Anvil]] [[Loom]]", "b.md": "[[loom]]\n[[Loom]]", "c.md": "[[Loom]]"})
    assert [(one.message, one.related) for one in vault.links] == [
        ("No note is named “Loom”, though 3 notes link to it", ["b.md", "c.md"]),
        ("No note is named “Anvil”", []),
    ]


def test_in_logseq_a_page_needs_no_file_but_a_block_must_exist(tmp_path):
    here, in_org, gone = (f"{digit * 8}-0000-0000-0000-000000000000" for digit in "123")
    page = f"tags:: pottery\n\n- [[No file]] #tag\n  collapsed:: true\n\t- (({here})) (({in_org}))\n\t- (({gone}))\n"
    files = {
        "pages/a.md": page + "\t- [[Kiln/Fring]] ![](../assets/gone.png)",
        "pages/Kiln___Firing.md": f"- Slowly\n  id:: {here}",
        "pages/old.org": f"* Old\n:PROPERTIES:\n:id: {in_org}\n:END:",
    }
    vault = Linted(tmp_path, LOGSEQ | files)
    assert [(one.rule, one.line) for one in vault.links] == [
        ("broken-anchor", 6),
        ("missing-attachment", 7),
        ("missing-note", 7),
    ]
    assert vault.links[-1].suggestions[0].text == "[[Kiln/Firing]]"


def test_a_suggestion_takes_a_path_where_a_name_would_find_a_twin(tmp_path):
    vault = Linted(tmp_path, {"a.md": "[[old/work/Plan]]", "Plan.md": "", "work/Plan.md": ""})
    assert [one.text for one in vault.links[0].suggestions] == ["[[work/Plan]]", "[[Plan]]"]
