import json

import pytest

from mcp_server.tools import select_tools
from tests.support import make_repo, write

ADDRESS = "scope! topic! project_root session_id"
REQUEST = "project_root session_id query scopes token_budget"
PROGRESS = "summary! decisions constraints next_steps evidence"


@pytest.fixture
def root(tmp_path):
    return make_repo(tmp_path, {"tokens.py": "def check(token):\n    return 3\n"})


def test_the_tools_keep_their_arguments_and_hints():
    tools = {tool.name: tool for tool in select_tools()}
    for name, (arguments, hints) in {
        "init_project": ("project_root! name", "I"),
        "status": ("project_root", "RI"),
        "remember": (f"{ADDRESS} content! tags importance metadata anchors", ""),
        "confirm": (ADDRESS, ""),
        "forget": (ADDRESS, "DI"),
        "recall": (f"{REQUEST} inherit_project_ids", "RI"),
        "recall_compact": (REQUEST, "RI"),
        "checkpoint": (f"project_root! session_id! {PROGRESS}", ""),
        "open_task": ("project_root!", ""),
        "task_checkpoint": (f"project_root! task_id! {PROGRESS}", ""),
        "task_context": ("project_root! task_id! token_budget", "RI"),
        "close_task": ("project_root! task_id!", ""),
        "pattern_predict": ("project_root! task_type! features!", "RI"),
    }.items():
        tool = tools[f"memory_{name}"]
        added = tool.arguments.keys() - arguments.split()
        assert set(arguments.split()) <= tool.arguments.keys() and tool.hints == hints
        assert not any(argument.endswith("!") for argument in added)


def test_no_tool_grants_promotes_or_purges():
    names = " ".join(tool.name for tool in select_tools("all"))
    assert not any(
        word in names for word in ("grant", "revoke", "propose", "observe", "pattern_verify", "purge")
    )


def test_a_memory_from_saving_to_forgetting(mcp_tool, cli, root):
    address = {"scope": "project", "topic": "ttl", "project_root": root}
    options = {"tags": ["auth"], "category": "decision", "pinned": True, "expires_at": "2999-01-01T00:00:00Z"}
    saved = mcp_tool(
        "memory_remember", **address, content="三天 only", anchors=["tokens.py::check"], **options
    ).json
    assert mcp_tool("memory_history", **address).json == {"events": [saved]}
    write(root, {"tokens.py": "def check(token):\n    return 7\n"})
    request = {
        "project_root": root,
        "query": "三天",
        "scopes": ["project"],
        "tags": ["auth"],
        "category": "decision",
    }
    compact = mcp_tool("memory_recall_compact", **request, token_budget=200).json
    assert compact == cli("recall-compact", root, "--query", "三天").json
    assert compact["packet"]["stale"] == [0]
    mcp_tool("memory_confirm", **address)
    assert "stale" not in mcp_tool("memory_recall", **request, inherit_project_ids=[]).json["items"][0]
    assert mcp_tool("memory_forget", **address).json["kind"] == "forget"
    assert mcp_tool("memory_recall").json["items"] == []
    assert "credential" in mcp_tool("memory_remember", **address, content="password=hunter2").error
    assert "need a project root" in mcp_tool("memory_recall", session_id="s").error
    assert mcp_tool("memory_status", project_root=root).json["events"] == 3


def test_a_task_from_opening_to_closing(mcp_tool, root):
    task = {"project_root": root, "task_id": mcp_tool("memory_open_task", project_root=root).json["task_id"]}
    progress = {
        "summary": "Half.",
        "decisions": ["a"],
        "constraints": ["b"],
        "next_steps": ["c"],
        "evidence": ["d"],
    }
    mcp_tool("memory_task_checkpoint", **task, **progress)
    assert json.loads(mcp_tool("memory_task_context", **task).json["packet"]["r"][0][2]) == progress
    assert mcp_tool("memory_list_tasks", project_root=root).json["tasks"][0]["summary"] == "Half."
    assert mcp_tool("memory_close_task", **task).json["closed"]
    assert "closed" in mcp_tool("memory_task_context", **task).error
    assert (
        mcp_tool("memory_checkpoint", project_root=root, session_id="s", **progress).json["session_id"] == "s"
    )
    prediction = mcp_tool("memory_pattern_predict", project_root=root, task_type="release", features={}).json
    assert prediction["status"] == "no_verified_match"
