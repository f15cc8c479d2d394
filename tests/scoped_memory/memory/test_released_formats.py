"""Each folder of `stores/` was written by a released format. They are never regenerated: add a new one."""

import json
import shutil
from pathlib import Path

import pytest

from scoped_memory import MemoryStore
from tests.support import make_repo, write

STORES = Path(__file__).parent / "stores"
CODE = {"tokens.py": "def check(token):\n    return token.age < 3\n", "release.sh": "make release\n"}


@pytest.mark.parametrize("route", ["database", "export"])
def test_a_store_of_format_1_opens_whole(home, tmp_path, route):
    folder, store = STORES / "format-1", MemoryStore(home, owner="sample")
    if route == "database":
        shutil.copytree(folder, home, dirs_exist_ok=True)
    else:
        store.import_memories(folder / "export.jsonl")
    report = store.verify()
    assert (report["ok"], report["checked"]) == (True, 21)

    ids = {project["name"]: project["project_id"] for project in store.list_projects()["projects"]}
    root = make_repo(tmp_path / "clone", CODE)
    store.init_project(root, adopt=ids["shop"])
    items = store.recall(root, inherit_project_ids=[ids["library"]])["items"]
    assert [(item["topic"], item["content"], item.get("stale")) for item in items] == [
        ("style", "No tabs.", None),
        ("port", "The port is 7002.", None),
        ("ttl", "重置令牌三天后过期", None),
        ("api", "The library API is stable.", None),
    ]
    assert store.recall(root, category="preference")["items"][0]["pinned"]
    assert store.history("project", "port", project_root=root)["events"][1]["metadata"] == {"ticket": 12}
    assert [
        event["content"] for event in store.history("project", "purged", project_root=root)["events"]
    ] == ["", ""]

    [task] = store.status(root)["open_tasks"]
    rule, checkpoint = store.task_context(root, task)["packet"]["r"]
    assert (rule[1], json.loads(checkpoint[2])["next_steps"]) == ("style", ["Test it."])
    assert len(store.list_tasks(root, include_closed=True)["tasks"]) == 2
    assert len(store.list_grants(root)["grants"]) == 1
    assert store.predict_pattern(root, "release", {"target": "prod"})["status"] == "verified_match"

    # Other line endings make recall compute the fingerprints again, which must give what was stored.
    for text, stale in ((CODE["tokens.py"].replace("\n", "\r\n"), None), ("def check(): ...\n", [0])):
        write(root, {"tokens.py": text})
        assert store.recall_compact(root, query="令牌")["packet"].get("stale") == stale

    assert store.remember("project", "port", "The port is 7003.", project_root=root)["kind"] == "supersede"
    assert store.verify()["ok"]
