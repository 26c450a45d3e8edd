"""What the containers cannot do, and what they do not show."""

import json

import pytest

from tests.compose.project import SERVERS, SERVICES


def test_only_the_gateway_is_published_and_only_on_loopback(stack):
    bindings = [each["HostConfig"]["PortBindings"] for each in stack.containers()]
    assert list(filter(None, bindings)) == [
        {f"{stack.port}/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(stack.port)}]}
    ]


@pytest.mark.parametrize("service", SERVICES + SERVERS)
def test_a_container_has_no_root_no_capability_and_no_writable_root(stack, service):
    lines = stack.execute(service, "cat", "/proc/1/status").stdout.splitlines()
    status = {name: values for name, *values in map(str.split, lines)}
    assert set(status["Uid:"]) == {"4242" if service in SERVICES else "999"}
    assert int(status["CapBnd:"][0], 16) == 0
    assert "Read-only file system" in stack.execute(service, "touch", "/var/tmp/x", check=False).stderr


@pytest.mark.parametrize("service", ["gateway", "indexer"])
def test_the_vault_cannot_be_written(stack, service):
    assert "Read-only file system" in stack.execute(service, "touch", "/vault/x.md", check=False).stderr


@pytest.mark.parametrize("service", ["gateway", "scheduler", "indexer", "ask"])
def test_only_the_gateway_and_the_scheduler_can_write_memory(stack, service):
    done = stack.execute(service, "sh", "-c", "ls /memory && touch /memory/.probe && rm /memory/.probe", check=False)
    assert "Read-only file system" in done.stderr if service in ("indexer", "ask") else done.returncode == 0


@pytest.mark.parametrize("server", SERVERS)
def test_a_server_is_on_an_internal_network_only(stack, server):
    networks = stack.container(server)["NetworkSettings"]["Networks"]
    assert [each["Internal"] for each in json.loads(stack.docker("network", "inspect", *networks).stdout)] == [True]


def test_both_servers_ask_for_a_password(stack):
    assert "NOAUTH" in stack.execute("redis", "redis-cli", "ping", check=False).stdout
    refused = stack.execute("ask", "psql", "--no-password", "--host=postgres", "--username=armillary", check=False)
    assert "no password supplied" in refused.stderr


@pytest.mark.parametrize("server", SERVERS)
def test_a_password_is_in_no_configuration_command_line_or_log(stack, server):
    password = stack.execute(server, "cat", f"/secrets/{server}_password").stdout
    assert len(password) >= 32
    assert password not in json.dumps(stack.containers()) + stack.compose("top").stdout + stack.logs()


def test_no_path_of_the_host_is_a_setting_inside(stack):
    variables = " ".join(variable for each in stack.containers() for variable in each["Config"]["Env"])
    assert str(stack.vault) not in variables
    assert "/on/the/host" not in variables


def test_redis_keeps_nothing_and_evicts_nothing(stack):
    ask = "REDISCLI_AUTH=$(cat /secrets/redis_password) redis-cli --json config get save appendonly maxmemory-policy"
    config = json.loads(stack.execute("redis", "sh", "-c", ask).stdout)
    assert config == {"save": "", "appendonly": "no", "maxmemory-policy": "noeviction"}
