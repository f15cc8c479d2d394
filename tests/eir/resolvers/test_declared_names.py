"""The languages whose imports follow what files declare: the JVM's, C#, PHP, Ruby and Elixir."""

import pytest

from eir.resolvers.base import Binding
from eir.resolvers.csharp import CSharpResolver
from eir.resolvers.elixir import ElixirResolver
from eir.resolvers.jvm import JvmResolver
from eir.resolvers.php import PhpResolver
from eir.resolvers.ruby import RubyResolver
from tests.support import tree_of


def reached(resolver, importer, source, others):
    tree = tree_of({**others, importer: source})
    return sorted({binding.path for binding in resolver(tree).bindings(importer)})


def pom(name, *needs):
    items = "".join(
        f"<dependency><groupId>g</groupId><artifactId>{n}</artifactId></dependency>" for n in needs
    )
    return f"<project><artifactId>{name}</artifactId><dependencies>{items}</dependencies></project>"


JVM = {
    "a/List.java": "package a; class List {}",
    "a/Pair.java": "package a; class Pair { static class Left {} static void of() {} }",
    "a/inner/Deep.java": "package a.inner; class Deep {}",
    "a/text.kt": "package a\nfun trim() {}\n",
    "b/List.java": "package b; class List {}",
    "b/Only.scala": "package b\nobject Only { def run = 1 }\n",
    "Loose.java": "class Loose {}",
}


@pytest.mark.parametrize(
    ("importer", "source", "expected"),
    [
        ("X.java", "package a; class X { List l; }", ["a/List.java"]),
        ("X.java", "package a; import java.util.List; class X { List l; }", []),
        ("X.java", "package a; import b.*; class X { List l; Only o; }", ["a/List.java", "b/Only.scala"]),
        ("X.java", "package a; class X { class List {} List l; }", []),
        ("X.java", "package a; class X { void f() { trim(); } }", []),
        ("X.java", "package c; import a.*; class X { Deep d; inner.Deep e; Loose l; }", []),
        ("X.java", "package c; import org.a.Pair; import a.Missing; class X {}", []),
        ("X.java", "package c; import a.Pair.Left; class X {}", ["a/Pair.java"]),
        ("X.java", "package c; import static a.Pair.*; class X {}", ["a/Pair.java"]),
        ("X.java", "package c; class X { Object o = a.inner.Deep.class; }", ["a/inner/Deep.java"]),
        ("X.java", "package c; class X { void f(Object a) { a.Pair.of(); } }", []),
        ("X.java", "package c; import static a.TextKt.trim; class X {}", ["a/text.kt"]),
        ("X.kt", "package a\nfun f() = trim()\n", ["a/text.kt"]),
        ("X.kt", "package a\nfun f(trim: () -> Unit, s: String) {\n trim()\n s.trim()\n}\n", []),
        ("X.kt", "package c\nimport a.trim as cut\n", ["a/text.kt"]),
        ("X.scala", "package a\nimport b._\nclass X(l: List)\n", ["b/List.java"]),
        ("X.scala", "package a.inner\nclass X(l: List)\n", []),
        ("X.scala", "package a\npackage inner\nclass X(l: List)\n", ["a/List.java"]),
        ("X.scala", "package c\nimport a.{inner => in}\nimport in.Deep\n", ["a/inner/Deep.java"]),
        ("X.scala", "package c\nimport a.*\nclass X(d: inner.Deep)\n", ["a/inner/Deep.java"]),
        ("X.scala", "package c\nimport _root_.b.Only.run, a.Pair\n", ["a/Pair.java", "b/Only.scala"]),
    ],
)
def test_jvm_names_follow_each_languages_order_of_scopes(importer, source, expected):
    assert reached(JvmResolver, importer, source, JVM) == expected


@pytest.mark.parametrize(
    ("module", "expected"), [("one", ["one"]), ("two", ["two"]), ("app", ["two"]), ("stranger", [])]
)
def test_a_class_in_two_modules_is_the_importers_own_or_that_of_a_dependency(module, expected):
    files = {f"{name}/src/main/java/p/Config.java": "package p; class Config {}" for name in ("one", "two")}
    files |= {f"{name}/pom.xml": pom(name) for name in ("one", "two", "stranger")}
    files |= {
        "app/pom.xml": pom("app", "middle"),
        "middle/build.gradle": "dependencies { api project(':two') }",
    }
    found = reached(JvmResolver, f"{module}/src/main/java/q/X.java", "package q; import p.Config;", files)
    assert found == [f"{name}/src/main/java/p/Config.java" for name in expected]


def test_main_sources_see_neither_tests_nor_a_module_that_needs_them():
    files = {
        "lib/pom.xml": pom("lib"),
        "app/pom.xml": pom("app", "lib"),
        "lib/src/test/java/p/Clock.java": "package p; class Clock {}",
        "app/src/main/java/p/Timer.java": "package p; class Timer {}",
    }
    source = "package p; class X { Clock c; Timer t; }"
    assert reached(JvmResolver, "lib/src/main/java/p/X.java", source, files) == []
    assert reached(JvmResolver, "lib/src/test/java/p/X.java", source, files) == [
        "lib/src/test/java/p/Clock.java"
    ]


DOTNET = {
    "A/A.csproj": "<Project/>",
    "A/Outer.cs": "namespace Shop; class Item {} class Table {}",
    "A/Inner.cs": "namespace Shop.Data { class Item {} }",
    "A/Table.cs": "namespace Shop.Data { class TableAttribute {} }",
    "A/Db.cs": "namespace Shop.Data; partial class Db { void Open() {} }",
    "A/Db.Query.cs": "namespace Shop.Data; partial class Db { static void Query() {} }",
    "A/Maths.cs": "namespace Tools; static class Maths { static void Clamp() {} }",
    "B/B.csproj": "<Project/>",
    "B/Usings.cs": "global using Tools;",
}


@pytest.mark.parametrize(
    ("importer", "source", "expected"),
    [
        ("A/X.cs", "namespace Shop.Data.Sql; class X { Item i; }", ["A/Inner.cs"]),
        ("A/X.cs", "namespace Shop.Web; class X { Item i; }", ["A/Outer.cs"]),
        ("A/X.cs", "namespace Shop.Web; class X { Data.Item i; }", ["A/Inner.cs"]),
        ("A/X.cs", "namespace Shop.Data; class X { global::Shop.Item i; }", ["A/Outer.cs"]),
        ("A/X.cs", "using Shop; class X { Data.Item i; }", []),
        ("A/X.cs", "using Shop.Data; using Tools; class X {}", []),
        ("A/X.cs", "using Item = Other.Item; using Shop; class X { Item i; }", []),
        ("A/X.cs", "using D = Shop.Data;\nclass X { D.Item i; }", ["A/Inner.cs"]),
        ("A/X.cs", "namespace Shop.Web {\nusing Data;\nclass X { Db d; } }", ["A/Db.Query.cs", "A/Db.cs"]),
        ("A/X.cs", "namespace Shop.Data; class X { void F() { Db.Query(); } }", ["A/Db.Query.cs"]),
        ("A/X.cs", "namespace Shop.Data; partial class Db { void F() { this.Open(); } }", ["A/Db.cs"]),
        ("A/X.cs", "namespace Shop.Data; [Table] class X {}", ["A/Table.cs"]),
        ("A/X.cs", "using static Tools.Maths; class X {}", ["A/Maths.cs"]),
        ("A/X.cs", "class X { Maths m; }", []),
        ("B/X.cs", "class X { Maths m; }", ["A/Maths.cs"]),
    ],
)
def test_csharp_names_follow_namespaces_and_usings(importer, source, expected):
    assert reached(CSharpResolver, importer, source, DOTNET) == expected


def test_the_parts_of_a_partial_class_are_peers():
    assert CSharpResolver(tree_of(DOTNET)).peers("A/Db.cs") == ["A/Db.Query.cs"]


PHP = {
    "composer.json": r'{"autoload": {"psr-4": {"App\\": "src/"}}}',
    "src/User.php": "<?php namespace App; class User {}",
    "backup/User.php": "<?php namespace App; class User {}",
    "src/Db/functions.php": "<?php namespace App\\Db; function connect() {}",
    "legacy.php": "<?php class Legacy {} function dump() {}",
    "web/header.php": "<h1>Shop</h1>",
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (r"use App\User;", ["src/User.php"]),
        (r"use Vendor\App\User; new User;", []),
        (r"use App\Db; Db\connect();", ["src/Db/functions.php"]),
        (r"use function App\Db\{connect as open};", ["src/Db/functions.php"]),
        (r"namespace App; new \User; new Legacy;", []),
        (r"namespace App; new \Legacy;", ["legacy.php"]),
        (r"namespace App; class A { function dump() { dump(); } }", ["legacy.php"]),
        ("include 'header.php'; require_once('legacy.php');", ["legacy.php", "web/header.php"]),
        ("require dirname(__FILE__, 2) . '/legacy.php';", ["legacy.php"]),
        ("require __DIR__ . '/legacy.php'; require $root . '/header.php';", []),
    ],
)
def test_php_names_and_includes(code, expected):
    assert reached(PhpResolver, "web/x.php", f"<?php {code}", PHP) == expected


RUBY = {
    "gems/pay/pay.gemspec": "Gem::Specification.new { |s| s.require_paths = ['src'] }",
    "gems/pay/src/pay.rb": "module Pay; end",
    "lib/shop/json.rb": "module Shop\n module Json; end\nend",
    "lib/core_ext/string.rb": "class String; def blank?; end; end",
    "app/models/user.rb": "class User; end",
    "app/models/admin/user.rb": "class Admin::User; end",
    "app/models/concerns/html_safe.rb": "module HTMLSafe; end",
    "spec/support/stripe.rb": "module Stripe; end",
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("require 'json'; require 'string'", []),
        ("require 'shop/json'", ["lib/shop/json.rb"]),
        ("require 'pay'", ["gems/pay/src/pay.rb"]),
        ("require_relative '../models/user.rb'", ["app/models/user.rb"]),
        ("require File.expand_path('../models/user', __dir__)", ["app/models/user.rb"]),
        ("require File.expand_path('../../models/user', __FILE__)", ["app/models/user.rb"]),
        ("require File.join(File.dirname(__FILE__), '..', 'models', 'user')", ["app/models/user.rb"]),
        ('require "#{__dir__}/../models/user"', ["app/models/user.rb"]),
        ("require File.join(root, 'shop/json'); params.require('pay')", []),
        ("User.first; include HTMLSafe", ["app/models/concerns/html_safe.rb", "app/models/user.rb"]),
        ("module Admin\n User.first\nend", ["app/models/admin/user.rb"]),
        ("module Admin\n ::User.first\nend", ["app/models/user.rb"]),
        ("String.new; Stripe.charge; Json.parse; Other::User", []),
    ],
)
def test_ruby_files_and_constants(source, expected):
    assert reached(RubyResolver, "app/jobs/x.rb", source, RUBY) == expected


ELIXIR = {
    "lib/repo.ex": "defmodule App.Repo do\n def all, do: []\nend",
    "lib/task.ex": "defmodule App.Task do\nend",
    "test/mock.exs": "defmodule Mock do\nend",
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("App.Repo.all()", ["lib/repo.ex"]),
        ("Repo.all(); Task.async(f); Ecto.Repo.all(); Mock.call()", []),
        (
            "defmodule App do\n use __MODULE__.Repo\n __MODULE__.Task.run()\nend",
            ["lib/repo.ex", "lib/task.ex"],
        ),
        ("alias App, as: A\nrequire A.Repo", ["lib/repo.ex"]),
        ("alias Other.App\nApp.Repo.all()", []),
        ("def f do\n alias Other.App\nend\nApp.Repo.all()", ["lib/repo.ex"]),
        pytest.param("alias App.Repo\n" + "alias Repo\n" * 1100, ["lib/repo.ex"], id="a long chain"),
        ("defmodule A do\n alias Other.App\nend\ndefmodule B do\n App.Repo.all()\nend", ["lib/repo.ex"]),
        ("defmodule A do\n defmodule App do\n end\n App.Repo.all()\nend", []),
    ],
)
def test_elixir_modules_and_aliases(source, expected):
    assert reached(ElixirResolver, "lib/x.ex", source, ELIXIR) == expected


def test_an_elixir_import_binds_the_functions_that_it_lists():
    tree = tree_of({**ELIXIR, "lib/x.ex": "import App.Repo, only: [all: 0]"})
    assert Binding("lib/repo.ex", "all", "App.Repo.all") in ElixirResolver(tree).bindings("lib/x.ex")
