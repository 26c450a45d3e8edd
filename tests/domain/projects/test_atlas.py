import pytest

from armillary.domain.projects.atlas import GLOBAL, Atlas, Chart, Claim, Site, asset_key
from armillary.domain.projects.spelling import remote_key

DIRECT, LINUX, MAC, WINDOWS = 1, 2, 3, 4
HOMES = {LINUX: "/srv/ann", MAC: "/Users/ann", WINDOWS: "C:\\Users\\Ann"}
KILN = "git@github.com:ann/kiln.git"


def atlas(*claims, **chart):
    return Atlas(Chart(HOMES, list(claims), **chart), DIRECT)


def checkout(host, root, remote=KILN):
    return Site(host, root, root, remote)


@pytest.mark.parametrize(
    "remote",
    [
        "git@github.com:Ann/Kiln.git",
        "github.com:ann/kiln",
        "git@github.com:/ann/kiln.git",
        "ssh://git@github.com:22/ann/kiln.git",
        "ssh://git@ssh.github.com:443/ann/kiln.git",
        "git+ssh://git@github.com/ann/kiln",
        "https://ann:p@ss@GitHub.com:8443/ann/kiln.git/",
        "https://ann:[redacted]@github.com/ann/kiln",
        "https://www.github.com/ann/kiln#readme",
        " github.com/ann/kiln ",
    ],
)
def test_every_spelling_of_a_remote_is_one(remote):
    assert remote_key(remote) == "github.com/ann/kiln"


def test_other_kinds_of_remote_agree_with_their_twins():
    assert remote_key("git@ssh.dev.azure.com:v3/org/p/r") == remote_key("https://org@dev.azure.com/org/p/_git/r")
    assert remote_key("file:///srv/git/kiln.git") == remote_key("/srv/git/kiln/.git") == "/srv/git/kiln"
    assert remote_key("ssh://git@[::1]:22/kiln") == remote_key("git@[::1]:kiln.git")
    assert [remote_key(remote) for remote in (None, "", "../kiln", ".git")] == [None] * 4


@pytest.mark.parametrize("written", ["https://github.com/ann/kiln", "ann/kiln"])
def test_a_remote_beats_a_folder(written):
    found = atlas(Claim("by-dir", ("~/kiln",)), Claim("by-remote", repos=(written,)))
    assert found.match(checkout(MAC, "/Users/ann/kiln")).node == "by-remote"
    assert found.match(checkout(MAC, "/Users/ann/kiln", "git@github.com:bob/kiln")).node == "by-dir"


@pytest.mark.parametrize(
    ("host", "folder", "node"),
    [
        (LINUX, "/srv/ann/code/kiln/src", "kiln"),
        (MAC, "/users/ann/Code/KILN/", "kiln"),
        (WINDOWS, "c:\\Users\\Ann\\code\\kiln", "kiln"),
        (WINDOWS, "\\\\?\\D:\\work\\kiln\\src", "kiln"),
        (DIRECT, "/home/bob/code/kiln", "kiln"),
        (DIRECT, "/root/code/kiln", "kiln"),
        (DIRECT, "C:/Users/bob/code/kiln", "kiln"),
        (LINUX, "/srv/ann/code/kiln-two", "code"),
        (LINUX, "/srv/ann/code/kiln/../glaze", "code"),
        (LINUX, "/home/bob/code/kiln", None),
        (LINUX, "/srv/anna/code/kiln", None),
        (LINUX, "code/kiln", None),
        (LINUX, None, None),
    ],
)
def test_the_nearest_folder_wins_with_each_hosts_own_home(host, folder, node):
    found = atlas(Claim("code", ("$HOME/code/", "code", "/")), Claim("kiln", ("~/code/kiln", "D:\\Work\\Kiln")))
    assert found.match(Site(host, folder)).node == node


def test_a_dir_that_finds_a_repo_on_one_host_finds_it_on_all():
    clones = [checkout(LINUX, "/srv/ann/kiln"), checkout(MAC, "/Users/ann/src/k"), checkout(WINDOWS, "D:/k")]
    found = atlas(Claim("all-of-src", ("~/src",)), Claim("kiln", ("~/kiln",)), checkouts=clones)
    assert [found.match(clone).node for clone in clones] == ["kiln"] * 3


def test_notes_on_one_repo_are_told_apart_by_their_folders():
    found = atlas(Claim("whole", repos=(KILN,)), Claim("app", ("~/kiln/app",), (KILN,)))
    nodes = [found.match(Site(MAC, f"/Users/ann/kiln/{part}", "/Users/ann/kiln", KILN)).node for part in ("app", "x")]
    assert nodes == ["app", "whole"]


def test_a_bare_folder_belongs_to_a_repo_that_its_host_has():
    found = atlas(checkouts=[checkout(MAC, "/opt/kiln")], anchors={"github.com/ann/kiln": "anchor"})
    nodes = [found.match(Site(host, "/opt/kiln/src")).node for host in (MAC, DIRECT, LINUX)]
    assert nodes == ["anchor", "anchor", None]


def test_a_subagent_is_its_repos_agent_else_a_global_one_and_never_another_repos():
    agents = [("github.com/ann/kiln", "reviewer"), ("github.com/ann/kiln", "potter"), (GLOBAL, "reviewer")]
    found = atlas(assets={asset_key(place, "agent", name): f"{place}.{name}" for place, name in agents})
    kiln, namesake = checkout(MAC, "/a/kiln"), checkout(MAC, "/b/kiln", "git@github.com:bob/kiln")
    assert found.agent_node(kiln, "Reviewer") == "github.com/ann/kiln.reviewer"
    assert (found.agent_node(namesake, "reviewer"), found.agent_node(namesake, "potter")) == (".reviewer", None)
