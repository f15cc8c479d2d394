import pytest

from extractors.facts import SELF, UNKNOWN
from tests.support import facts_of

EVERY_GRAMMAR = pytest.mark.parametrize("path", ["a.js", "a.ts", "a.tsx"])


@EVERY_GRAMMAR
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("export const add = (a, b) => a + b", ["f add"]),
        ("export const Card = observer(styled(function Card() {}))", ["f Card"]),
        ("class A { click = () => {}; size = 1 }", ["c A", "m A.click", "v A.size"]),
        ("exports.run = function () {}; exports.LIMIT = 5; exports.old = void 0", ["f run", "v LIMIT"]),
        ("A.prototype.get = A.prototype.read = function () {}", ["m A.get", "m A.read"]),
        ("var app = module.exports = function create() {}", ["f app", "f create"]),
        ("module.exports = class {}", ["c default"]),
        ("export default async function () {}", ["f default"]),
        ("const api = { users: { list() {} }, size: 1 }", ["v api", "m api.users.list"]),
        ("const total = rows.reduce((sum, row) => { const x = 1 })", ["v total"]),
        ("function f() { const mock = { save() {} }; let n = 1 }", ["f f", "m f.mock.save"]),
        ("export const { a, b: c } = make(), [d] = e", ["v a", "v c", "v d"]),
        ("const { a } = require('a'), b = require('b').c", []),
        ("class A { get x() {} set x(v) {} }", ["c A", "m A.x", "m A.x"]),
        ("describe.skip(`a.b`, () => { it('c', wrap(async () => {})) })", ["t a.b", "t c"]),
        ("pattern.test('a', () => {}); app.get('/', () => {}); it.todo('b')", []),
    ],
)
def test_a_definition_is_named_by_what_holds_it(path, source, expected):
    facts = facts_of(path, source)
    assert [f"{found.kind} {found.name}" for found in facts.definitions] == expected
    assert not facts.partial


@EVERY_GRAMMAR
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import a, { b as c } from 'm'", [("m", [("default", "a"), ("b", "c")], "")]),
        ("import a from 'm' with { type: 'json' }", [("m", [("default", "a")], "")]),
        ("export * as a from 'm'", [("m", [("", "a")], "export")]),
        ("export { a as b, c }", [("", [("a", "b")], "export")]),
        ("export default memo(A)", [("", [("A", "default")], "export")]),
        ("const a = require('m').b", [("m", [("b", "a")], "")]),
        ("const { a = 1 } = await import('m')", [("m", [("a", "a")], "")]),
        ("const promise = import(/* chunk */ `m`)", [("m", [], "")]),
        ("module.exports = require('m')", [("m", [("*", "*"), ("default", "default")], "export")]),
        (
            "module.exports = { ...require('m') }",
            [("", [("", "default")], "export"), ("m", [("*", "*")], "export")],
        ),
        ("require(name); import(`./${name}`); require('a' + b); load('m')", []),
    ],
)
def test_imports_and_exports_keep_their_names(path, source, expected):
    imports = facts_of(path, source).header.imports
    assert [(item.module, list(item.names), item.form) for item in imports] == expected


@EVERY_GRAMMAR
@pytest.mark.parametrize(
    ("source", "receiver"),
    [
        ("db?.save()", "db"),
        ("class A { f() { this.save() } }", SELF),
        ("class A { f() { this.db.save() } }", UNKNOWN),
        ("app.get('/', (db) => db.save())", UNKNOWN),
        ("app.get('/', db => 1); db.save()", "db"),
        ("function f({ a: { save } }) { save() }", UNKNOWN),
        ("function f(save = g) { save() }", UNKNOWN),
        ("function f({ save = g }) { save() }", UNKNOWN),
        ("for (const db of all) db.save()", UNKNOWN),
        ("function f() { const save = () => {}; save() }", ""),
        ("function f() { const db = require('db'); db.save() }", "db"),
        ("async function f() { const { save } = await import('db'); save() }", ""),
    ],
)
def test_a_call_says_what_it_was_looked_up_on(path, source, receiver):
    assert [used.receiver for used in facts_of(path, source).references if used.name == "save"] == [receiver]


def test_decorators_lead_their_own_member_only():
    source = "@Module({\n})\nexport class A {\n  @Input() name\n  @Get(\n  )\n  find() {}\n}\n"
    lines = [(found.name, found.lead, found.first) for found in facts_of("a.ts", source).definitions]
    assert lines == [("A", 1, 3), ("A.name", 4, 4), ("A.find", 5, 7)]


@pytest.mark.parametrize("path", ["A.vue", "A.svelte"])
@pytest.mark.parametrize(
    "opening", ['<script lang="ts">', "<script setup lang='tsx'>", "<script lang=ts generic='A<B>'>"]
)
def test_a_script_block_keeps_its_lines(path, opening):
    source = f"<p>合计</p>\r\n<style>\r\n</style>\r\n{opening}\r\nfunction total(a: A) {{\r\n}}</script>"
    facts = facts_of(path, source)
    assert [found[:5] for found in facts.definitions] == [("total", "f", 5, 6, "(a: A)")]
    assert not facts.partial


def test_a_component_may_keep_its_script_in_another_file():
    source = '<script type="application/ld+json">{"a": 1}</script>\n<script src="./a.js" />\n<Row />'
    facts = facts_of("A.vue", source)
    assert [item[:2] for item in facts.header.imports] == [("./a.js", 2)]
    assert [used[:2] for used in facts.references] == [("Row", 3)]
    assert not facts.partial
