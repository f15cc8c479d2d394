"""What the fixtures of Java, Kotlin, Scala, C#, Ruby, PHP and Elixir don't show."""

import pytest

from tests.support import facts_of, fixture_files


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("A.java", "class A {\n/** Doc\n */\n@B(\n1)\nvoid f() {}\n}"),
        ("A.kt", "val a = 1\n/** Doc\n */\n@B(\n1)\nfun f() {}\n"),
        ("A.scala", "class A {\n/** Doc\n */\n@B(\n1)\ndef f = 1\n}"),
        ("A.cs", "class A {\n/// Doc\n[A]\n[B(\n1)]\nvoid f() {}\n}"),
        ("A.php", "<?php class A {\n/** Doc\n */\n#[B(\n1)]\nfunction f() {}\n}"),
        ("a.rb", "class A\n# Doc\n#\n# More\nsig { void }\ndef f; end\nend"),
        ("a.ex", 'defmodule A do\n@doc """\nDoc\n"""\n@spec f() :: a\ndef f, do: 1\nend'),
    ],
)
def test_comments_and_annotations_lead_a_definition(path, source):
    found = facts_of(path, source).definitions[-1]
    assert (found.short_name, found.lead, found.first) == ("f", 2, 6)


def test_a_property_leaves_the_comment_to_its_class_and_the_annotation_to_its_neighbour():
    source = "/** Doc */\nclass A(val b: Int,\n @C val c: Int,\n val d: Int)\n"
    leads = {found.name: found.lead for found in facts_of("A.kt", source).definitions}
    assert leads == {"A": 1, "A.b": 2, "A.c": 3, "A.d": 4}


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("@Retention(RUNTIME) annotation class A\n\nfun f() {}\n", ["A", "f"]),
        ("class A\n/** Doc */\nprivate constructor(b: B) {\n  fun f() {}\n}\n", ["A", "A.f"]),
        ("fun f() = when (a) {\n  1,\n  2,\n  -> b\n}\n", ["f"]),
        ("actual class A actual constructor(actual val b: B)\n", ["A", "A.b"]),
        ("class A(b: B) : B by b {\n  val c: C by lazy {\n    val d = 1\n  }\n}\n", ["A", "A.c"]),
        ("class A {\n  companion object B {\n    fun f() {}\n  }\n}\n", ["A", "A.B", "A.B.f"]),
    ],
)
def test_kotlin_that_the_grammar_misreads_is_extracted_whole(source, names):
    facts = facts_of("A.kt", source)
    assert ([found.name for found in facts.definitions], facts.partial) == (names, False)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("A.java", "class A { void f() { new B() {}; } }"),
        ("A.kt", "class A {\n val b = object : B {}\n}\n"),
        ("A.php", "<?php class A { function f() { new class extends B {}; } }"),
        ("a.rb", "class A\n def f\n  extend B\n end\nend"),
    ],
)
def test_what_an_anonymous_object_extends_is_no_supertype_of_the_class_around_it(path, source):
    (kind,) = [use.kind for use in facts_of(path, source).references if use.name == "B"]
    assert kind != "base"


def test_scala_arguments_may_end_in_a_comma():
    facts = facts_of("A.scala", "object A {\n  f(\n    t => if (t) a else b,\n  )\n  def g = 1\n}\n")
    assert ([found.name for found in facts.definitions], facts.partial) == (["A", "A.g"], False)


def test_a_bare_ruby_name_is_a_call_unless_it_is_a_variable():
    source = "def f(a)\n a; b; a()\n c { |d| d }\n d\nend"
    calls = [(use.name, use.line, use.receiver) for use in facts_of("a.rb", source).references]
    assert calls == [("b", 2, ""), ("a", 2, ""), ("c", 3, ""), ("d", 4, "")]


@pytest.mark.parametrize(
    ("path", "source"),
    [("a.rb", "def f(a = %q(hunter2), b = 'hunter2'); end"), ("a.ex", "def f(a \\\\ ~s(hunter2)), do: a")],
)
def test_signatures_drop_literals_of_every_form(path, source):
    signature = facts_of(path, source).definitions[0].signature
    assert "…" in signature
    assert "hunter2" not in signature


@pytest.mark.parametrize("project", ["java", "kotlin", "scala", "csharp", "ruby", "php", "elixir"])
def test_a_file_that_is_cut_short_gives_facts_within_its_lines(project):
    for path, content in fixture_files(project).items():
        for length in range(0, len(content), 37) if not path.endswith("facts.json") else ():
            facts, lines = facts_of(path, content[:length]), content.count(b"\n", 0, length) + 1
            assert all(1 <= found.lead <= found.first <= found.last <= lines for found in facts.definitions)
