"""The stack at work on a vault of the owner's."""

from tests.compose.project import SERVERS, SERVICES
from tests.support.hooks import hook
from tests.support.stack import write_files
from tests.support.waiting import until


def sessions(stack):
    return {session["sessionId"] for session in stack.get("/api/agents")["sessions"]}


def test_an_own_vault_is_indexed_by_the_settings_in_the_env_file(stack):
    paths = stack.indexed_paths()
    assert {"README.md", "ideas/Orbit.md"} <= paths
    assert "drafts/Skip.md" not in paths
    assert "Round." in stack.get("/api/note/Orbit")["html"]


def test_an_edit_on_the_host_reaches_the_stream(stack):
    stack.indexed_paths()
    with stack.stream() as stream:
        write_files(stack.vault, {"Comet.md": "Passes [[Orbit]]."})
        stream.wait("vault", lambda data: "Comet.md" in str(data))
    assert "Comet.md" in stack.get("/api/note/Orbit")["backlinks"]


def test_a_hook_reaches_the_board_and_its_stream(stack):
    with stack.stream() as stream:
        stack.post("/api/hook-event", hook("UserPromptSubmit", "hooked", prompt="Fix the cart"))
        stream.wait("agents", lambda data: "hooked" in str(data))
    assert "hooked" in sessions(stack)


def test_ask_scales(stack):
    def workers():
        return next(each["instances"] for each in stack.get("/api/status")["services"] if each["name"] == "ask")

    for count in (3, 1):
        stack.start("--scale", f"ask={count}")
        until(lambda count=count: workers() == count)


def test_the_image_can_dump_its_database(stack):
    dump = "PGPASSWORD=$(cat /secrets/postgres_password) pg_dump --host postgres --username armillary --format custom"
    assert "alembic_version" in stack.execute("scheduler", "sh", "-c", f"{dump} | pg_restore --list").stdout


def test_nothing_has_to_be_killed_to_stop_with_a_browser_open(stack):
    with stack.stream():
        stack.stop()
    codes = {name: stack.container(name)["State"]["ExitCode"] for name in SERVICES + SERVERS}
    stack.start()
    # uvicorn ends by raising the signal again, once it has shut down.
    assert set(codes.values()) <= {0, 128 + 15}, codes


def test_data_survives_down_and_up(stack):
    stack.post("/api/hook-event", hook("UserPromptSubmit", "kept"))
    token = stack.run("token", "create", "kept").stdout.strip()
    stack.compose("down")
    stack.start()
    assert "kept" in sessions(stack)
    assert stack.client(token).get("/api/graph").status_code == 200


def test_a_document_is_imported_from_standard_input(stack):
    done = stack.execute("gateway", "sh", "-c", "echo Tenmoku. | armillary import --source glazes.txt -")
    assert done.stdout == "Added @memory/documents/glazes.md\n"
    assert "Tenmoku." in (stack.memory / "documents/glazes.md").read_text()
    until(lambda: "@memory/documents/glazes.md" in stack.indexed_paths())
