import json

import pytest

from eir.resolvers.javascript import JavaScriptResolver
from tests.support import make_repo, tree_of

WORKSPACE = {"package.json": {"workspaces": ["libs/*", "!libs/old"]}}


def targets(importer, module, paths, manifests=()):
    files = dict.fromkeys(paths.split(), "")
    files |= {
        path: item if isinstance(item, str) else json.dumps(item) for path, item in dict(manifests).items()
    }
    resolver = JavaScriptResolver(tree_of({**files, importer: f"import '{module}'"}))
    return [found.path for found in resolver.bindings(importer)]


def aliases(target, **options):
    return {"compilerOptions": {"paths": {"@/*": [target]}, **options}}


@pytest.mark.parametrize(
    ("module", "target", "others"),
    [
        ("./util.js", "a/util.ts", ""),
        ("./util.mjs", "a/util.mts", "a/util.ts"),
        ("./util", "a/util.tsx", "a/util/index.ts"),
        ("./util/", "a/util/index.js", "a/util.js"),
        ("./user.service", "a/user.service.ts", "a/user.ts"),
        ("./types", "a/types.d.ts", ""),
        ("./icon.svg?raw", "a/icon.svg", ""),
        ("..", "index.js", ""),
    ],
)
def test_a_relative_import_finds_the_source(module, target, others):
    assert targets("a/main.ts", module, f"{target} {others}") == [target]


def test_typescript_depends_on_a_script_and_its_declarations():
    assert targets("main.ts", "./a", "a.js a.d.ts") == ["a.js", "a.d.ts"]
    assert targets("main.js", "./a", "a.js a.d.ts") == ["a.js"]


@pytest.mark.parametrize(
    "module", ["util", "node:util", "@/util", "/util", "../util", "./main", "lodash/util"]
)
def test_a_similar_name_is_no_edge(module):
    assert targets("main.ts", module, "util.ts src/util.ts lodash/util.ts") == []


@pytest.mark.parametrize(("app", "target"), [("shop", "shop/src/db.ts"), ("admin", "admin/lib/db.ts")])
def test_each_app_resolves_an_inherited_alias_through_its_own_configuration(app, target):
    configs = {
        "base.json": '{ // shared\n "compilerOptions": {"paths": {"@/*": ["src/*",],},},}',
        "shop/tsconfig.json": {"extends": "../base", "compilerOptions": {"baseUrl": "."}},
        "admin/paths.json": aliases("./lib/*"),
        "admin/tsconfig.json": {"extends": ["../base.json", "./paths.json"]},
    }
    paths = "src/db.ts shop/src/db.ts admin/src/db.ts admin/lib/db.ts"
    assert targets(f"{app}/main.ts", "@/db", paths, configs) == [target]


@pytest.mark.parametrize(
    ("module", "configs"),
    [
        ("@/db", {"app/tsconfig.json": {"extends": "../base.json"}, "base.json": aliases("lib/*")}),
        (
            "@/db",
            {"tsconfig.json": {"extends": "./b"}, "b.json": {"extends": "./tsconfig", **aliases("lib/*")}},
        ),
        ("@/db", {"jsconfig.json": aliases("*", baseUrl="lib")}),
        (
            "@/db",
            {"tsconfig.json": aliases("lib/*"), "app/tsconfig.json": {"extends": "no", "include": ["src"]}},
        ),
        ("@/db", {"tsconfig.json": {"compilerOptions": {"paths": {"*": ["old/db"], "@/*": ["x", "lib/*"]}}}}),
        ("db", {"tsconfig.json": {"compilerOptions": {"baseUrl": "lib"}}}),
        ("./db", {"tsconfig.json": {"compilerOptions": {"rootDirs": ["app", "lib"]}}}),
        ("#db", {"package.json": {"imports": {"#*": {"node": "./lib/*.js"}}}}),
        ("shop/db", {"package.json": {"name": "shop", "exports": {"./db": "./lib/db.js"}}}),
        (
            "db",
            {"app/package.json": {"dependencies": {"db": "file:../lib"}}, "lib/package.json": {"main": "db"}},
        ),
    ],
)
def test_configuration_leads_to_the_file(module, configs):
    assert targets("app/main.ts", module, "lib/db.ts old/db.ts", configs) == ["lib/db.ts"]


@pytest.mark.parametrize(
    ("module", "package", "target"),
    [
        ("@acme/ui/card", {"exports": {"./card": "./src/Card.tsx"}}, "src/Card.tsx"),
        ("@acme/ui/card", {"exports": {"./*": {"import": "./dist/esm/*.mjs"}}}, "src/card.ts"),
        ("@acme/ui/card", {"exports": {"./card": "./emitted/card.js"}}, "code/card.ts"),
        ("@acme/ui/dist/card", {}, "src/card.ts"),
        ("@acme/ui/src/card", {}, "src/card.ts"),
        ("@acme/ui", {"main": "dist/ui.bundle.js"}, "src/index.ts"),
        ("@acme/ui", {"main": "lib/main.js", "types": "types.d.ts"}, "lib/main.js"),
        ("@acme/ui", {}, "index.js"),
    ],
)
def test_a_workspace_package_leads_to_its_source(module, package, target):
    manifests = WORKSPACE | {
        "libs/ui/package.json": {"name": "@acme/ui", **package},
        "libs/ui/tsconfig.build.json": {"compilerOptions": {"outDir": "emitted", "rootDir": "code"}},
    }
    paths = f"libs/ui/{target} libs/ui/types.d.ts libs/ui/emitted/card.js"
    assert targets("app/main.js", module, paths, manifests) == [f"libs/ui/{target}"]


@pytest.mark.parametrize(
    ("folder", "module"),
    [("vendor/ui", "ui"), ("libs/old", "ui"), ("libs/ui", "ui/private"), ("libs/ui", "ui/a")],
)
def test_what_a_workspace_does_not_offer_is_external(folder, module):
    manifests = WORKSPACE | {
        f"{folder}/package.json": {"name": "ui", "exports": {".": "./a.js", "./private": None}}
    }
    assert targets("app/main.js", module, f"{folder}/a.js {folder}/src/private.js", manifests) == []


def test_a_call_is_followed_through_barrels_that_export_each_other(tmp_path, cli):
    files = {
        "a.ts": "export * from './b'",
        "b.ts": "export * from './a'; export * from './c'",
        "c.ts": "function leaf() {}; export { leaf as renamed }",
        "use.ts": "import { renamed, absent } from './a'\nrenamed(absent())",
    }
    packet = cli("symbol", "leaf", make_repo(tmp_path, files)).json
    paths = [row[0] for row in packet["f"]]
    assert [paths.index("use.ts"), "call", paths.index("c.ts"), "leaf", [2]] in packet["e"]
