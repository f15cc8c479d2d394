from datetime import datetime

import pytest

from scoped_memory import MemoryStore
from tests.support import write


@pytest.fixture
def store(home):
    return MemoryStore(home)


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", {"README.md": "Shop\n"})


@pytest.fixture
def save(store, root):
    """Remembers in project scope."""
    return lambda topic, content, **options: store.remember(
        "project", topic, content, project_root=root, **options
    )


@pytest.fixture
def topics(store, root):
    """The topics that recall gives, in order."""
    return lambda query="", **options: [
        item["topic"] for item in store.recall(root, query=query, **options)["items"]
    ]


@pytest.fixture
def travel(monkeypatch):
    """Sets the clock."""
    return lambda moment: monkeypatch.setattr(
        "time.time_ns", lambda: int(datetime.fromisoformat(moment).timestamp()) * 10**9
    )
