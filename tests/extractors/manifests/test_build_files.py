"""Maven, Gradle, MSBuild, Bundler, Composer and Mix."""

import re

import pytest

from tests.support import FIXTURES, facts_of

SAMPLES = [
    "java/core/pom.xml",
    "java/pom.xml",
    "kotlin/app/build.gradle.kts",
    "kotlin/model/build.gradle",
    "csharp/src/Billing/Billing.csproj",
    "ruby/Gemfile",
    "ruby/parcel.gemspec",
    "php/composer.json",
    "elixir/mix.exs",
]
VARIATIONS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "spacing": lambda text: "\n \n" + re.sub(r"(?m)^ +", "\t ", text).replace("\n", "  \n\n"),
}


@pytest.mark.parametrize("variation", VARIATIONS)
@pytest.mark.parametrize("path", SAMPLES)
def test_the_way_a_file_is_saved_changes_nothing(path, variation):
    text = (FIXTURES / path).read_text(encoding="utf-8")
    plain = facts_of(path, text).header.manifest
    assert plain.dependencies or plain.scripts
    assert facts_of(path, VARIATIONS[variation](text)).header.manifest == plain


@pytest.mark.parametrize(
    ("path", "text", "dependencies"),
    [
        (
            "pom.xml",
            """<project><properties><g> org.a </g></properties><dependencies>
            <!-- <dependency><groupId>no</groupId><artifactId>no</artifactId></dependency> -->
            <dependency><artifactId>
              b
            </artifactId><groupId>${g}</groupId>
            <exclusions><exclusion><groupId>x</groupId><artifactId>y</artifactId></exclusion></exclusions>
            </dependency></dependencies></project>""",
            ["org.a:b"],
        ),
        (
            "build.gradle",
            """repositories { maven { url 'https://host:8080/{' } } // }
            def braces = ~/[{']/
            dependencies
            {
              api ( "a:b:$version" ) { exclude group: 'x', name: 'y' }
              /* api 'no:no:1' */
              api platform('c:bom:1'), projects.libs.payCore, libs.okio.get()
              api fileTree(dir: 'libs', include: ['**/*.jar'])
            }""",
            [":libs:pay-core", "a:b", "c:bom", "libs.okio"],
        ),
        (
            "a.csproj",
            """<Project xmlns="urn:msbuild"><ItemGroup><!-- <Reference Include="No"/> -->
            <Reference Include="System.Xml, Version=4.0"/><PackageReference Include = 'A; B'/>
            <PackageReference Update="C"/><ProjectReference Include="$(Root)My.Lib.fsproj"/>
            </ItemGroup></Project>""",
            ["A", "B", "My.Lib", "System.Xml"],
        ),
        (
            "Gemfile",
            "gem(\n # why\n 'a', '1'); gem \"b-#{x}\"\n=begin\ngem 'no'\n=end\ngem :c if x\n",
            ["a", "c"],
        ),
        ("a.gemspec", "s.add_runtime_dependency(%q<a>.freeze, ['>= 1'])", ["a"]),
        ("composer.json", '{"require": {"php": "8", "a/b": "1"}, "require-dev": [], "autoload": 3}', ["a/b"]),
        (
            "mix.exs",
            """defmodule M do
              @extra [{:b, github: "x/b"}]
              def project, do: [deps: [{:a, "1"}] ++ more(Mix.env()), dialyzer: [{:no, 1}]]
              defp more(:test), do: @extra
              defp more(_), do: more(:test)
            end""",
            ["a", "b"],
        ),
    ],
)
def test_dependencies_are_read_in_all_their_forms(path, text, dependencies):
    assert facts_of(path, text).header.manifest.dependencies == dependencies


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("pom.xml", "<project>\n<dependencies>", "not valid XML at line 2"),
        ("pom.xml", "<settings/>", "the root element is not <project>"),
        ("a.csproj", "", "not valid XML at line 1"),
        ("build.gradle", "dependencies { api 'a:b:1'", "not a valid Gradle script: its braces don't match"),
        ("Gemfile", "group :test do\n gem 'a'\n", "not valid Ruby"),
        ("composer.json", '{"require": {', "not valid JSON at line 1"),
        ("mix.exs", "defmodule M do\n def project, do: [app:", "not valid Elixir"),
    ],
)
def test_a_broken_manifest_is_reported(path, text, problem):
    header = facts_of(path, text).header
    assert (header.manifest, header.problem) == (None, problem)


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "name").write_text("outside")
    text = f"""<!DOCTYPE project [<!ENTITY a "inside"><!ENTITY b SYSTEM "{(tmp_path / "name").as_uri()}">]>
    <project><artifactId>&a;&b;&oslash;&amp;</artifactId></project>"""
    assert facts_of("pom.xml", text).header.manifest.name == "&a;&b;&oslash;&"
