"""The manual is true: its examples run, its commands exist and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

import pytest

import scoped_memory
from scoped_memory.cli.main import command_parser
from scoped_memory.hosts.setup import program
from tests.support import CHECKOUT, fixture_files, make_repo

FENCE = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
CODE = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)
RUN = ("sh", "python")
NOT_OURS = {"fixtures", "node_modules", "build", "dist"}


def markdown_pages():
    for folder, inner, names in os.walk(CHECKOUT):
        inner[:] = [name for name in inner if name not in NOT_OURS and not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.endswith(".md"))


PAGES = {page.relative_to(CHECKOUT).as_posix(): page.read_text("utf-8") for page in sorted(markdown_pages())}


def blocks(text, *languages):
    return [(language, dedent(code)) for language, code in FENCE.findall(text) if language in languages]


def script_of(text):
    """One shell script for a page. Python blocks with no shell block between them are one program."""
    script = ["set -euxo pipefail"]
    for language, group in groupby(blocks(text, *RUN), key=lambda block: block[0]):
        code = "".join(code for _, code in group)
        script.append(code if language == "sh" else shlex.join([sys.executable, "-P", "-c", code]))
    return "\n".join(script)


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if blocks(text, *RUN)])
def test_the_examples_run(page, tmp_path):
    folders = map(os.path.dirname, (program("scoped-memory"), sys.executable))
    path = os.pathsep.join([*folders, os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", script_of(PAGES[page])],
        cwd=make_repo(tmp_path / "shop", fixture_files("python")),
        # Without bytecode files, each command would compile the product anew.
        env=os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )
    assert done.returncode == 0, f"{done.stdout[-1000:]}\n{done.stderr[-2000:]}"


def quoted_commands(text):
    lines = [" ".join(span.split()) for span in CODE.findall(FENCE.sub("", text))]
    for language, code in blocks(text, "shell", "console"):
        joined = code.replace("\\\n", " ")
        lines += re.findall(r"(?m)^\$ (.*)", joined) if language == "console" else joined.splitlines()
    return lines


def unknown_words(line):
    """What a command line names that this checkout lacks."""
    bare = re.sub(r"""'[^']*'|"[^"]*\"""", "TEXT", line).partition(" #")[0]
    paths = re.findall(r"(?:^|(?<=\s))(?:scripts|\.ci)/[\w./-]+", bare)
    modules = [name.replace(".", "/") for name in re.findall(r"-m (benchmarks[\w.]+)", bare)]
    paths += [f"{name}/__main__.py" if (CHECKOUT / name).is_dir() else f"{name}.py" for name in modules]
    unknown = [path for path in paths if not (CHECKOUT / path).exists()]
    call = r"(?:^|[\s(]|scripts/)scoped-memory +(?:--home +\S+ +)?([a-z][\w-]*)([^|&;)]*)"
    for command, rest in re.findall(call, bare):
        try:
            unknown += unknown_flags(
                command_parser(command)[0], rest.replace("[", "").replace("]", "").split()
            )
        except scoped_memory.ScopedMemoryError:
            unknown.append(command)
    return unknown


def unknown_flags(parser: ArgumentParser, words):
    flags = {flag: action for action in parser._actions for flag in action.option_strings}
    inner = next((action.choices for action in parser._actions if isinstance(action.choices, dict)), {})
    unknown, is_value = [], False
    for at, word in enumerate(words):
        if word.startswith("--"):
            unknown += [word] if word.partition("=")[0] not in flags else []
        elif inner and word.islower() and not is_value:
            return unknown + (unknown_flags(inner[word], words[at + 1 :]) if word in inner else [word])
        is_value = word in flags and flags[word].nargs != 0
    return unknown


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_that_are_not_run_exist(page):
    assert [(line, words) for line in quoted_commands(PAGES[page]) if (words := unknown_words(line))] == []


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ("scoped-memory --home DIR ingset", ["ingset"]),
        ('scripts/scoped-memory recall --query "a --b" --fast | jq --raw-output', ["--fast"]),
        ("scoped-memory vault --actor codex closeout --commit --push", ["--push"]),
        ("scoped-memory vault sync", ["sync"]),
        ("scripts/lint && python -m benchmarks.absent", ["scripts/lint", "benchmarks/absent.py"]),
    ],
)
def test_a_wrong_command_is_noticed(line, unknown):
    assert unknown_words(line) == unknown


def anchors_of(text):
    """As GitHub makes them."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ +(.+)", FENCE.sub("", text)):
        slug = re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def links_of(text):
    links = ("".join(forms) for forms in LINK.findall(CODE.sub("code", FENCE.sub("", text))))
    return [link for link in links if not re.match(r"[a-z]+:", link)]


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    def is_sound(link):
        path, _, anchor = unquote(link).partition("#")
        target = (CHECKOUT / page).parent / path if path else CHECKOUT / page
        return target.exists() and (not anchor or anchor in anchors_of(target.read_text("utf-8")))

    assert [link for link in links_of(PAGES[page]) if not is_sound(link)] == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_each_readme_leads_to_every_page(readme):
    assert {page for page in PAGES if page.startswith("docs/")} - set(links_of(PAGES[readme])) == set()


def test_the_api_page_names_exactly_what_is_public():
    introduction, *sections = re.split(r"(?m)^## ", PAGES["docs/python-api.md"])
    assert sorted(re.findall(r"(?m)^\| \[?`(\w+)`", introduction)) == sorted(scoped_memory.__all__)
    for name, _, text in (section.partition("\n") for section in sections):
        if name in scoped_memory.__all__:
            members = {member for member in vars(getattr(scoped_memory, name)) if not member.startswith("_")}
            assert members - set(CODE.findall(FENCE.sub("", text))) == set(), name
