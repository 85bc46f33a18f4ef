"""A role gets what its header lists, however the header is spelled."""

import pytest

from tests.support.sessions import open_session, tool

WATCHED = {"read", "grep", "find", "git", "meta", "write", "edit", "bash"}
READERS = {"read", "grep", "find", "git", "meta"}


async def offered(root, home, text):
    """The tools in the child's first request, and what the user was told."""
    (home / "agents").mkdir()
    (home / "agents" / "own.md").write_text(text, encoding="utf-8")
    async with open_session(root, mode="build") as session:
        await session.call("subagent_1c", agent="own", task="посмотри")
    return {tool.name for tool in session.model.requests[1].tools}, session.shown


@pytest.mark.parametrize(
    ("header", "tools"),
    [
        ("description: a", READERS),
        ("tools: []", READERS),
        ("tools:", READERS),
        ("tool: read", {"read"}),
        ("allowed-tools: Read, Grep", {"read", "grep"}),
        ("allowedTools: [Read, Glob, MultiEdit]", {"read", "find", "edit"}),
        ("tools: Read Write Bash", {"read", "write", "bash"}),
        ("disallowedTools: Write, Edit, Bash", READERS),
        ("tools: '*'", WATCHED),
        ("tools: '*'\ndisallowed-tools: Bash(rm:*), Grep", WATCHED - {"bash", "grep"}),
        ("tools: read, write, bash\nreadonly: true", {"read"}),
        ("tools: read, edit\nreadonly: false", {"read", "edit"}),
        ("tools: read, write\npermissionMode: plan", {"read"}),
        ("tools:\n  write: false\n  read: true\n  edit: true", {"read", "edit"}),
        ("tools: read, edit, bash\npermission:\n  edit: deny\n  bash: ask", {"read", "bash"}),
        ("tools: all\npermission:\n  edit: deny\n  bash:\n    '*': deny", READERS),
    ],
)
@pytest.mark.parametrize("above", ["", "# Ревьюер\n\n"])
async def test_a_role_gets_what_it_lists(tmp_path, home, header, tools, above):
    names, shown = await offered(tmp_path, home, f"{above}---\n{header}\n---\nСмотри.")
    assert names & WATCHED == tools
    assert not shown


@pytest.mark.parametrize(
    ("header", "named", "tools"),
    [
        ("tools: Read, WebFetch", "WebFetch", {"read"}),
        ("tools: Read, Bash(npm test:*)", "Bash(npm test:*)", {"read"}),
        ("tools: Read, Bash(git diff:*)", "Bash(git diff:*)", {"read", "git"}),
        ("tools: read, bash\ndisalowedTools: bash", "disalowedTools", {"read"}),
        ("toools: read, write", "toools", READERS),
    ],
)
async def test_what_cannot_be_honoured_is_named_and_gives_nothing(tmp_path, home, header, named, tools):
    names, shown = await offered(tmp_path, home, f"---\n{header}\n---\nСмотри.")
    assert names & WATCHED == tools
    assert named in shown


@pytest.mark.parametrize(
    ("header", "gets"),
    [("tools: read, metadata_add", True), ("tools: all\ndisallowedTools: Write, Edit", False), ("name: own", False)],
)
async def test_the_tools_for_metadata_count_as_writing(tmp_path, home, header, gets):
    (home / "agents").mkdir()
    (home / "agents" / "own.md").write_text(f"---\n{header}\n---\nСмотри.", encoding="utf-8")

    replies = [tool("subagent_1c", agent="own", task="a"), tool("metadata_add", name="Справочник.А")]
    async with open_session(tmp_path, *replies, mode="build") as session:
        await session.submit("сделай")
    answer = repr(session.model.requests[2].messages[-1])
    assert ("There is no tool" not in answer) == gets


async def test_a_skill_with_no_description_is_offered_and_named(tmp_path, home):
    (home / "skills" / "exchange").mkdir(parents=True)
    (home / "skills" / "exchange" / "SKILL.md").write_text("# Обмен с сайтом\nШаги.", encoding="utf-8")
    async with open_session(tmp_path) as session:
        await session.submit("сделай")
    assert "Обмен с сайтом" in session.model.requests[0].system
    assert "exchange" in session.shown
