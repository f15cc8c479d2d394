import pytest

from eir.resolvers.base import Binding
from eir.resolvers.python import PythonResolver
from tests.support import tree_of


def bindings(importer, source, paths, manifests=()):
    files = {**dict.fromkeys(paths.split(), ""), **dict(manifests), importer: source}
    return PythonResolver(tree_of(files)).bindings(importer)


def targets(*arguments):
    return [found.path for found in bindings(*arguments)]


def test_bindings_tell_modules_from_the_names_in_them():
    source = "import a.b\nimport a.b as c\nfrom a import b as d, e as f\nfrom a.b import *\n"
    assert bindings("run.py", source, "a/__init__.py a/b.py") == [
        Binding("a/b.py", "a.b"),
        Binding("a/b.py", "c"),
        Binding("a/b.py", "d"),
        Binding("a/__init__.py", "f", "e"),
        Binding("a/b.py", "*"),
    ]


@pytest.mark.parametrize(
    ("importer", "source", "target", "others"),
    [
        ("a/b/c.py", "from .. import d", "a/d.py", "a/__init__.py"),
        ("a.py", "from . import x", "__init__.py", ""),
        ("run.py", "import a", "a/__init__.py", "a.py"),
        ("run.py", "import a", "a.py", "a.pyi"),
        ("run.py", "import _native", "_native.pyi", ""),
        ("run.py", "from acme.pay import fx", "acme/pay/fx.py", ""),
        ("tests/test_a.py", "import shop", "src/shop/__init__.py", ""),
        ("tests/a/tests.py", "import b.models", "tests/b/models.py", "tests/a/__init__.py"),
        ("tools/run.py", "import helper", "tools/helper.py", "helper.py"),
        ("a/b/c.py", "import d", "d.py", "a/b/d.py a/__init__.py a/b/__init__.py"),
        ("api/app/main.py", "from app.db import x", "api/app/db.py", "api/app/app.py jobs/app/db.py"),
        ("web/a/b.py", "import c", "web/c.py", "web/manage.py web/__init__.py web/a/__init__.py"),
        ("app/run.py", "import pay_core", "libs/pay-core/pay_core/__init__.py", "libs/pay-core/setup.py"),
    ],
)
def test_an_import_reaches_what_python_would_load(importer, source, target, others):
    assert targets(importer, source, f"{target} {others}") == [target]


@pytest.mark.parametrize(
    ("importer", "source", "others"),
    [
        ("shop/urls.py", "import thirdparty.urls", "shop/__init__.py"),
        ("shop/celery.py", "from celery import Celery", ""),
        ("shop/views.py", "import redis", "shop/__init__.py shop/redis.py"),
        ("run.py", "import json, os.path", "json.py os/path.py"),
        ("run.py", "import utils", "vendor/utils.py"),
        ("run.py", "import shop.missing", "shop/__init__.py"),
        ("a/b.py", "from ... import c", "c.py"),
        ("run.py", "import flask", "tests/fixtures/flask/setup.py tests/fixtures/flask/flask.py"),
        ("run.py", "import pay", "a/pay/setup.py a/pay/pay.py b/pay/setup.py b/pay/pay.py"),
        ("a/run.py", "import utils", "a/setup.py b/setup.py b/utils.py"),
    ],
)
def test_a_similar_name_is_no_edge(importer, source, others):
    assert targets(importer, source, others) == []


@pytest.mark.parametrize(
    ("manifest", "others"), [("requirements/base.txt", ""), ("app/requirements.txt", "app/__init__.py")]
)
def test_a_declared_dependency_is_not_the_file_beside_the_importer(manifest, others):
    assert targets("app/views.py", "import redis", f"app/redis.py {others}", {manifest: "Redis"}) == []


def test_a_namespace_package_may_span_projects():
    manifests = {f"{name}/pyproject.toml": f'[project]\nname = "acme-{name}"' for name in ("pay", "tax")}
    paths = "pay/src/acme/pay/__init__.py tax/src/acme/tax/__init__.py"
    assert targets("pay/src/acme/pay/fx.py", "import acme.tax", paths, manifests) == [
        "tax/src/acme/tax/__init__.py"
    ]


@pytest.mark.parametrize(
    "settings",
    [
        '[tool.setuptools]\npackage-dir = {"" = "code"}',
        '[tool.setuptools]\npackage-dir = {"shop" = "code/shop"}',
        '[tool.setuptools.packages.find]\nwhere = ["other", "code"]',
        '[tool.poetry]\npackages = [{include = "shop", from = "code"}]',
        '[tool.hatch.build.targets.wheel]\npackages = ["code/shop"]',
        '[tool.pytest.ini_options]\npythonpath = "./code"',
    ],
)
def test_declared_source_roots_count(settings):
    found = targets("tests/test_a.py", "from shop import a", "code/shop/a.py", {"pyproject.toml": settings})
    assert found == ["code/shop/a.py"]


@pytest.mark.parametrize(
    ("name", "manifests"),
    [
        ("Pay.Core", {}),
        ("billing", {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]'}),
        ("billing", {"app/pyproject.toml": '[project]\ndependencies = ["Billing"]'}),
        ("billing", {"app/requirements.txt": "-e ../libs/pay-core"}),
    ],
)
def test_another_project_of_the_workspace_can_be_imported(name, manifests):
    target = "libs/pay-core/src/pay_core/fx.py"
    manifests = {**manifests, "libs/pay-core/pyproject.toml": f'[project]\nname = "{name}"'}
    assert targets("app/run.py", "import pay_core.fx", target, manifests) == [target]
