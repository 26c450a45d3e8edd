"""Scans as a companion sends them."""

import secrets

from armillary.domain.assets.protocol import Scan
from armillary.domain.assets.store import store_scan
from armillary.domain.hosts import joining
from armillary.domain.hosts.models import Host
from armillary.domain.hosts.protocol import JoinRequest
from armillary.infra.db import transaction


def asset(folder, kind, name, text="Do it well.", tool="claude", **more):
    file = f"{name}/SKILL.md" if kind == "skill" else f"{name}.md"
    return {"kind": kind, "tool": tool, "name": name, "path": f"{folder}/.{tool}/{kind}s/{file}", "text": text, **more}


def repo(root, remote=None, *assets, worked=True):
    """Each asset is the arguments of `asset` after its folder."""
    return {"root": root, "remote": remote, "worked": worked, "assets": [asset(root, *each) for each in assets]}


def add_host(name, home=None):
    """In the database of the `database` fixture. Returns its id."""
    with transaction() as db:
        invitation = joining.invite(db, name, "http://server")
        joining.join(db, JoinRequest(code=invitation.code))
        db.get(Host, invitation.host_id).home = home
    return invitation.host_id


def put_scan(host, **scan):
    with transaction() as db:
        store_scan(db, host, Scan.model_validate(scan))


class Scanner:
    """A host of a running stack that only sends scans."""

    def __init__(self, stack, name=None):
        self.name = name or f"host-{secrets.token_hex(4)}"
        invitation = stack.post("/api/hosts", {"name": self.name})
        self.id = invitation["hostId"]
        self.http = stack.client(stack.post("/api/host/join", {"code": invitation["code"]})["token"])

    def send(self, **scan):
        reply = self.http.post("/api/host/scan?version=1", json={"tools": ["claude"], **scan})
        assert reply.is_success, reply.text


def memory(project, files, remote=None):
    """`files` are texts by name."""
    listed = [{"name": name, "text": text} for name, text in files.items()]
    path = f"/home/ann/.claude/projects/{(project or '/gone').replace('/', '-')}/memory"
    return {"path": path, "project": project, "root": remote and project, "remote": remote, "files": listed}
