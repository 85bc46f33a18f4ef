import json

import pytest

from agent_profile.project.dev_env import DevEnv
from agent_profile.project.env_doubts import env_doubts
from agent_profile.project.env_keys import new_file
from agent_profile.project.mcp_servers import configured
from agent_profile.project.policy import policy_of
from agent_profile.project.project import Project
from tests.support.platform_bench import bench as bench
from tests.support.platform_bench import write
from tests.support.sessions import open_session, run_cli

SERVER = {"command": "my-server"}


@pytest.mark.parametrize(
    "line",
    [
        *("INFOBASE_ROLE=", "INFOBASE_ROLE=dev", "infobase_role=prod", "INFOBASE_ROLL=prod", "INFOBASE-ROLE=prod"),
        *("IB_ROLE=prod", "INFOBASEROLE=test", "INFOBSAE_ROLE=dev", "РОЛЬ_БАЗЫ=рабочая", "INFOBASE_ENV=Production"),
        "LOG_PATH=a.logINFOBASE_ROLE=prod",
    ],
)
def test_a_role_in_doubt_counts_as_a_working_base(tmp_path, line):
    write(tmp_path / ".dev.env", f"INFOBASE_ROLE=test\n\n{line}\n")
    assert policy_of(Project(tmp_path), "build").production_base
    [doubt] = env_doubts(DevEnv.read(tmp_path))
    assert "строка 3" in str(doubt.message)


@pytest.mark.parametrize("key", ["infobase_role", "IB_ROLE"])
async def test_a_role_in_doubt_stops_a_deploy(bench, key):
    bench.set(**{key: "dev"})
    done = run_cli(bench.root, "update1cbase", "--confirm", "--trust", "--json")
    assert done.returncode and "строка 5" in json.loads(done.stdout)["error"]
    assert bench.calls() == []


def test_our_own_keys_and_other_programs_are_in_no_doubt(tmp_path):
    foreign = {"NODE_ENV": "production", "DB_ROLE": "reader", "DOCS_TOKEN": "", "REPOSITORY_PATH_A": "b"}
    write(tmp_path / ".dev.env", new_file(foreign))
    assert env_doubts(DevEnv.read(tmp_path)) == []


async def test_other_keys_are_named_by_a_session_a_command_and_the_doctor(demo, home):
    write(demo / ".dev.env", "PREFIX=а_\nSUPORT_GUARD=off\nPREFIX=б_\nINFOBASE_USER=Иван\n")
    write(home / "settings.json", '{"Limits": {"steps": 5},\n"compaction": {"enable": false}}')
    in_env = ["строка 2: ключ SUPORT_GUARD", "строка 3: ключ PREFIX уже задан в строке 1", "нужен IB_USER"]
    everything = [*in_env, "строка 1: ключ Limits", "строка 2: ключ enable "]
    async with open_session(demo) as session:
        assert all(part in session.shown for part in everything)
    done, doctor = run_cli(demo, "meta"), run_cli(demo, "doctor")
    assert done.returncode == 0 and all(part in done.stderr for part in in_env)
    assert all(part in doctor.stdout for part in everything)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (json.dumps({"servers": {"a": SERVER}}), "servers"),
        (json.dumps({"McpServers": {"a": SERVER}}), "McpServers"),
        (json.dumps({"mcp": {"servers": {"a": SERVER}}}), "mcp"),
        (json.dumps({"a": SERVER}), "ключ a "),
        (json.dumps({"mcpServers": {"a": SERVER | {"disabled": "true"}}}), "disabled"),
        (json.dumps({"mcpServers": {"a": SERVER | {"Disabled": True}}}), "Disabled"),
        (json.dumps({"mcpServers": {"a": SERVER | {"exludeTools": ["drop"]}}}), "exludeTools"),
        ('{"mcpServers": {"a": {"command": "x"},\n"a": {"command": "y"}}}', "строка 2"),
    ],
)
def test_a_server_in_doubt_is_named_and_not_started(tmp_path, home, text, named):
    write(home / "mcp.json", text)
    servers = configured(Project(tmp_path))
    [problem] = servers.problems.values()
    assert not servers.usable and named in str(problem)


def test_another_clients_fields_pass(tmp_path, home):
    entry = SERVER | {"autoApprove": [], "timeout": 60, "envFile": ".env", "description": "", "env": {"URl": "1"}}
    write(home / "mcp.json", json.dumps({"$schema": "x", "mcpServers": {"a": entry}}))
    servers = configured(Project(tmp_path))
    assert (list(servers.usable), servers.problems) == (["a"], {})
