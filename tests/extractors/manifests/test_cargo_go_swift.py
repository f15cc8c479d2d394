import pytest

from tests.support import facts_of

CARGO = """# A comment
[package]
name   =   "relay"  # another
[ dependencies ]
serde = "1"
json = { package = "serde_json", git = "https://user:hunter2@example.com/json" }
[dependencies.wire]
path = '..\\wire'
[target.'cfg(unix)'.dev-dependencies]
libc = "0.2"
[[bin]]
name = "relayd"
"""
GO_MOD = """// A comment
module   "example.com/app" // another
require example.com/one v1.0.0
require(
\texample.com/two   v2.0.0// indirect

\t// example.com/three v3.0.0
)
require ()
retract [v0.1.0, v0.2.0]
replace example.com/one=>../one
"""
PACKAGE = """/* .package(url: "https://example.com/no") */
let package = Package (
  name : "App",
  dependencies: [ .package( url : "https://user:hunter2@example.com/a/log.git/" ,
      .upToNextMajor(from: "1.0.0")),
    .package(path: "../Kit"), .package(id: "acme.maps", from: "1.0.0"),
    .package(name: "Old", url: "git@example.com:a/b.git", from: "1.0.0") ],
  targets: [.executableTarget(name: "app")])
"""
SAVED_AS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "padded": lambda text: ("\n" + text.replace("\n", " \t\n").rstrip()).encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize(
    ("path", "text", "declared"),
    [
        ("Cargo.toml", CARGO, ("relay", ["libc", "serde", "serde_json", "wire"], ["relayd"])),
        ("go.mod", GO_MOD, ("example.com/app", ["example.com/one", "example.com/two"], ())),
        ("Package.swift", PACKAGE, ("App", ["Kit", "Old", "acme.maps", "log"], ["app"])),
    ],
    ids=["cargo", "go", "swift"],
)
def test_a_manifest_reads_the_same_however_it_was_saved(path, text, declared, saved):
    manifest = facts_of(path, SAVED_AS[saved](text)).header.manifest
    assert manifest[:3] == declared
    assert "hunter2" not in repr(manifest)


def test_a_workspace_keeps_only_folders_that_can_be_in_the_project():
    text = 'use .\nuse (\n "./a b"\n .\\c\n /home/me/d\n)\nreplace x v1.0.0 => ./x\nreplace y => z v1.0.0\n'
    settings = facts_of("go.work", text).header.manifest.settings
    assert settings == {"use": [".", "./a b", "./c"], "replace": {"x": "./x", "y": ""}}


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("Cargo.toml", '[package\nname = "a"', "not valid TOML at line 1"),
        ("go.mod", "module a\nrequire (\n b v1.0.0\n", "a block is not closed"),
        ("go.mod", "go 1.22\n", "no module directive"),
        ("go.mod", "module a\n<<<<<<< HEAD\n", "line 2 is not a directive"),
        ("go.work", "replace a =>\n", "a replace directive lacks `=>` or one of its sides"),
        ("Package.swift", 'let package = Package(name: "A", targets: [', "a bracket is not closed"),
        ("Package.swift", "let package = Package(targets: [)", "brackets do not match"),
        ("Package.swift", "import PackageDescription", "no Package(…) declaration"),
    ],
)
def test_a_broken_manifest_is_reported(path, text, problem):
    header = facts_of(path, text).header
    assert (header.manifest, header.problem) == (None, problem)


def test_cargo_values_of_the_wrong_type_are_passed_over():
    text = 'package = 1\nbin = "a"\ntarget = {a = 1}\npatch = [1]\n[dependencies]\nlog = {path = 2}\n'
    assert facts_of("Cargo.toml", text).header.manifest[:3] == ("", ["log"], [])
