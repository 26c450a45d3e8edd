"""Permission requests: through a host's installed hook, or straight into the `database` fixture."""

import json
import secrets
import subprocess
from contextlib import contextmanager

from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.approvals import asking, deciding
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.approvals.protocol import Request
from armillary.domain.approvals.schemas import Decision
from armillary.domain.hosts.joining import invite, join
from armillary.domain.hosts.models import Host
from armillary.domain.hosts.protocol import JoinRequest
from armillary.infra.db import transaction
from armillary_companion.waiting.exhibit import hash_of
from tests.support.hooks import hook


def permission(session, command="make deploy"):
    return hook("PermissionRequest", session, tool_name="Bash", tool_input={"command": command})


@contextmanager
def waiting_hook(host, payload):
    """The installed hook's process, started as an agent starts it."""
    (command,) = host.commands("PermissionRequest")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, shell=True, env=host.env, **pipes) as process:
        process.stdin.write(json.dumps(payload).encode())
        process.stdin.close()
        try:
            yield process
        finally:
            process.kill()


def printed_decision(process):
    """Waits for the hook to end. None if it printed nothing."""
    output = process.stdout.read()
    assert process.wait(60) == 0
    if not output:
        return None
    answer = json.loads(output)["hookSpecificOutput"]
    assert answer["hookEventName"] == "PermissionRequest"
    return answer["decision"]


def joined_host(name="laptop"):
    """Its id. It joined long ago."""
    with transaction() as db:
        invitation = invite(db, name, "")
        join(db, JoinRequest(code=invitation.code))
        db.get(Host, invitation.host_id).joined_at = 1
    return invitation.host_id


def ask(host, given=None, **fields):
    """Opens a request, and returns it as the owner reads it."""
    call = {"tool": "Bash", "cwd": "/home/dev/shop", "input": given or {"command": "make deploy"}}
    usual = {"nonce": secrets.token_hex(16), "source": "codex", "input_hash": hash_of(call), "wait_seconds": 60}
    request = Request(call=call, **usual | fields)
    with transaction() as db:
        asking.open_request(db, host, request)
        row = db.query(ApprovalRow).filter_by(host_id=host, nonce=request.nonce).one()
        return deciding.read_approval(db, row.id)


def decide(approval, decision, scope=Scope.OWNER, **fields):
    bound = {"nonce": approval.nonce, "input_hash": approval.input_hash}
    with transaction() as db:
        return deciding.decide(db, approval.id, Decision(decision=decision, **bound | fields), Caller(scope))
