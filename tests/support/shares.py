"""A vault with a folder to share, and the word CANARY wherever a guest must not look."""

from contextlib import contextmanager
from functools import cache
from urllib.parse import urlsplit

from tests.support.stack import Stream

FOLDER = "canary-above/trip"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><title>{}</title></svg>'
INSIDE = {
    f"{FOLDER}/plan.md": (
        "---\ndescription: Ten days by ferry\nstatus: booked\ntags: [travel]\ndir: /home/canary\n"
        "aliases: [canary-alias]\nbudget: CANARY\ncover: '[[canary-cover.svg]]'\n---\n"
        "# The plan %%CANARY%%\n\n"
        "Take the [[ferry]] first %%CANARY #canary-tag ![[canary-commented.svg]]%% and rest. <!-- CANARY -->\n\n"
        "See [[elsewhere]], [[nowhere]], [[canary-diary]], [CANARY](../../canary-locked/ledger.md) and "
        "[a sibling](../tripwire/canary.md).\n\n"
        "![[elsewhere]]\n\n![[elsewhere#^block]]\n\n![[canary-diary]]\n\n![[ferry#Times]]\n\n"
        "![[map.svg]] [Tickets](tickets.txt) ![[topic]] ![[board.canvas]]\n\n"
        "[In the app](obsidian://search?vault=canary), [or this one](logseq://graph/canary?page=canary-diary)\n\n"
        '`<a href="/api/attachment/art/unlinked.svg">` <img src="/api/attachment/art/unlinked.svg">\n'
    ),
    f"{FOLDER}/legs/ferry.md": (
        "+++\nkey = 'CANARY'\n+++\n# Ferry <!-- CANARY -->\n\n"
        "Back to the [[plan]] <!-- CANARY [[plan]] --> soon. #travel/sea\n\n"
        "## Times\n\nIt sails at noon.\n"
    ),
    f"{FOLDER}/broken.md": "---\nkey: [CANARY\n---\n%%\n# CANARY\n%%\nA harbour.\n\n[x]: canary-diary.md %%\nCANARY%%",
    f"{FOLDER}/tickets.txt": "Two tickets",
    "art/map.svg": SVG.format("map"),
}
OUTSIDE = {
    f"{FOLDER}/canary-diary.md": "---\nprivate: true\n---\nCANARY ferry [[plan]] ![[canary-photo.svg]]\n",
    f"{FOLDER}/canary-photo.svg": SVG.format("CANARY"),
    f"{FOLDER}wire/canary.md": "CANARY ferry [[plan]]",
    f"{FOLDER}.md": "CANARY ferry [[plan]]",
    "elsewhere.md": "---\ntitle: CANARY\n---\nCANARY ferry noon [[plan]] [[ferry]] [[canary-ghost]] ^block\n",
    "broken.md": "CANARY, which takes the id of its shared namesake",
    "canary-locked/ledger.md": "---\nprivate: true\n---\nCANARY",
    "art/canary-cover.svg": SVG.format("CANARY"),
    "art/canary-commented.svg": SVG.format("CANARY"),
    f"{FOLDER}/board.canvas": '{"nodes": [{"type": "file", "file": "canary-diary.md"}]}',
    "art/unlinked.svg": SVG.format("CANARY"),
}


@cache
def _guest(stack):
    return stack.client()


class Link:
    """A share, and a guest who holds its link."""

    def __init__(self, stack, made):
        self._stack, self.id, self.url = stack, made["share"]["id"], made["url"]
        self._client = _guest(stack)
        self.base = urlsplit(self.url).path
        self.token = self.base.rpartition("/")[2]

    def get(self, rest="", **query):
        return self._client.get(self.base + rest, params=query or None)

    @property
    def listed(self):
        return next(share for share in self._stack.get("/api/shares", limit=200)["shares"] if share["id"] == self.id)

    @contextmanager
    def stream(self):
        with self._stack.client() as client, client.stream("GET", f"{self.base}/events", timeout=None) as response:
            stream = Stream(response)
            stream.wait("sync")
            yield stream


def share(stack, path, **more):
    return Link(
        stack, stack.post("/api/shares", {"kind": "note" if path.endswith(".md") else "folder", "path": path, **more})
    )


def revoke_all(stack):
    for each in stack.get("/api/shares", limit=200)["shares"]:
        stack.http.delete(f"/api/shares/{each['id']}")
