"""What a new user meets: a bare `docker compose up`, and the mistakes that come next."""

import re

import pytest

from tests.compose.project import CHECKOUT, ONE_SHOTS, SERVERS, SERVICES, Project, sign_in_link
from tests.support.stack import write_files


@pytest.fixture(scope="module")
def bare(image, tmp_path_factory):
    """No settings but the port, and signed in as a browser is: by the link in the log."""
    with Project(tmp_path_factory.mktemp("bare"), image=image, vault=None, token=None) as project:
        project.http = project.client()
        project.start()
        project.post("/api/sign-in", {"code": code_of(sign_in_link(project.logs("gateway")))})
        yield project


def code_of(link):
    return re.split("[=/]", link)[-1]


def test_everything_is_healthy_from_nothing(bare):
    assert {bare.container(name)["State"]["Health"]["Status"] for name in SERVICES + SERVERS} == {"healthy"}
    assert {bare.container(name)["State"]["ExitCode"] for name in ONE_SHOTS} == {0}
    assert {container["RestartCount"] for container in bare.containers()} == {0}
    assert "Traceback" not in bare.logs()


def test_the_link_in_the_log_is_the_way_in(bare):
    assert sign_in_link(bare.logs("gateway")).startswith(f"{bare.url}/")
    assert bare.http.get("/api/status").status_code == 200
    assert bare.client().get("/api/status").status_code == 401


def test_login_prints_a_fresh_link(bare):
    link = sign_in_link(bare.run("login").stdout)
    assert link.startswith(f"{bare.url}/")
    assert bare.client().post("/api/sign-in", json={"code": code_of(link)}).status_code == 204


def test_the_dashboard_is_served(bare):
    script = re.search(r'src="\.?(/assets/[^"]+\.js)"', bare.http.get("/").text)[1]
    assert "javascript" in bare.http.get(script).headers["content-type"]


def test_the_starter_vault_is_indexed(bare):
    starter = CHECKOUT / "starter-vault"
    notes = {path.relative_to(starter).as_posix() for path in starter.glob("[!.]*/*.md")}
    assert bare.indexed_paths() > notes > set()


def test_the_link_names_the_address_that_is_published(project):
    project.configure(host="127.0.0.2")
    project.url = f"http://127.0.0.2:{project.port}"
    project.http = project.client()
    project.start()
    assert sign_in_link(project.logs("gateway")).startswith(f"{project.url}/")


def test_a_missing_vault_is_refused_and_not_made(project):
    missing = project.root / "mistyped"
    project.configure(vault=missing)
    done = project.up()
    assert done.returncode != 0
    assert str(missing) in done.stderr
    assert not missing.exists()


@pytest.mark.parametrize("closed", [".", "Note.md"])
def test_an_unreadable_vault_gets_one_line_whose_fix_works(project, closed):
    write_files(project.vault, {"Note.md": ""})
    (project.vault / closed).chmod(0o700)
    project.configure(uid=4242, gid=4242)
    assert project.up().returncode != 0
    (line,) = project.logs("init").splitlines()
    uid, gid = re.search(r"ARMILLARY_UID=(\d+) and ARMILLARY_GID=(\d+)", line).groups()
    project.configure(uid=uid, gid=gid)
    project.compose("run", "--rm", "init")


def test_a_bad_setting_gets_one_line_that_names_it(project):
    project.configure(rescan_seconds="often")
    assert project.up().returncode != 0
    (line,) = project.logs("init").splitlines()
    assert "ARMILLARY_RESCAN_SECONDS" in line


def test_a_memory_folder_with_files_in_it_keeps_its_owner(project):
    write_files(project.memory, {"ops.md": "- Mine."})
    project.configure(uid=4242, gid=4242)
    done = project.compose("run", "--rm", "init", check=False)
    assert "cannot write the memory folder" in done.stdout + done.stderr
    assert project.memory.stat().st_uid != 4242


def test_a_memory_folder_inside_the_vault_is_indexed_once(project):
    write_files(project.vault, {"Note.md": ""})
    project.configure(memory_dir=project.vault / "shared")
    project.start()
    project.execute("gateway", "sh", "-c", "echo '- A fact.' > /memory/ops.md")
    project.post("/api/reindex")
    assert project.indexed_paths() == {"Note.md", "@memory/ops.md"}
