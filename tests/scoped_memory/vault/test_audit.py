import json
import sqlite3
from contextlib import closing
from datetime import date

from tests.support import commit, git, make_repo, write

CHECKED = f"verified_at: {date.today()}"


def note(front, body="Text"):
    return f"---\n{front}\n---\n{body}\n"


def found(vault, *options):
    return {(one["kind"], one["subject"]): one for one in vault("audit", *options)["findings"]}


def health(cli, *options):
    rows = json.loads(cli("doctor", *options).out)["checks"]
    return [
        (row["status"], row["detail"]) for row in rows if row["check"] == "vault" and row["status"] != "ok"
    ]


def test_each_kind_of_finding_in_the_notes(vault):
    vault.write(
        {
            "fine.md": note(CHECKED, "# Fine\n[[index]]\n## Risks\n- one\n## History\nIt ran on Oldhost."),
            "structure.md": note("verification_mode: structural"),
            "decisions/stale.md": note("verified_at: 2020-01-01"),
            "decisions/patient.md": note("verified_at: 2025-01-01\nreview_after_days: 3650"),
            "decisions/misplaced.md": note(f"{CHECKED}\nmemory_type: workflow"),
            "unverified.md": "Text",
            "unproven.md": note(f"{CHECKED}\nverification_mode: needs_review"),
            "busy.md": note(
                CHECKED, "- [ ] a\n- [x] done\n## 待办\n- b\n- [ ] c\n1. d\n## Risks\n- a\n- b\n- c"
            ),
            "long.md": note(CHECKED, "line\n" * 200),
            "twin.md": note(CHECKED, "# fine\nSee [[Nowhere]] on oldhost."),
            "old.md": note("status: outdated", "# Fine"),
            "projects/shop.md": note(f"{CHECKED}\nstatus: what"),
            "rules.md": note(
                "memory_type: routing\nforbidden_phrases: [OldHost]",
                "decisions/ has 7 notes\nprojects/ has 1 note",
            ),
        }
    )
    assert set(found(vault)) == {
        ("stale_verified_at", "decisions/stale.md"),
        ("wrong_folder", "decisions/misplaced.md"),
        ("missing_verified_at", "unverified.md"),
        ("weak_verification_coverage", "unproven.md"),
        ("open_loop_count", "busy.md"),
        ("risk_count", "busy.md"),
        ("large_memory_file", "long.md"),
        ("duplicate_title", "twin.md"),
        ("broken_link", "twin.md"),
        ("forbidden_phrase", "twin.md"),
        ("outdated_status", "old.md"),
        ("wrong_scope", "projects/shop.md"),
        ("invalid_value", "projects/shop.md"),
        ("stale_count", "rules.md"),
    }


def test_decisions_outlive_edits_and_the_index(vault, cli, days_pass):
    names = ["ack", "ignored", "resolved", "snoozed"]
    vault.write({f"decisions/{name}.md": note("verified_at: 2020-01-01") for name in names})
    ids = dict(zip(names, (one["id"] for one in found(vault).values()), strict=True))
    assert "--until" in cli("vault", "decide", ids["snoozed"], "snoozed").error
    assert "no finding" in cli("vault", "decide", "nonsense", "ack").error
    next_week = date.fromordinal(date.today().toordinal() + 7)
    for name in names:
        vault("decide", ids[name], name, *(["--until", next_week] if name == "snoozed" else []))
    vault("reindex")
    report = vault("audit")
    assert (report["open"], [one["state"] for one in report["findings"]]) == (0, ["ack"])
    vault.write({f"decisions/{name}.md": note("status: active\nverified_at: 2021-01-01") for name in names})
    days_pass(9)
    assert {one["id"]: one["state"] for one in found(vault, "--all").values()} == dict(
        zip(ids.values(), ["ack", "ignored", "open", "open"], strict=True)
    )


def test_an_audit_is_due_every_seven_days(vault, days_pass):
    vault.write({"a.md": "heron"})
    assert vault("closeout", "--global", "--commit")["audit"] == {
        "open": 1,
        "kinds": {"missing_verified_at": 1},
        "health": [],
    }
    days_pass(6.9)
    assert not vault("audit", "--if-due")["ran"] and "audit" not in vault("closeout", "--global")
    days_pass(0.2)
    assert vault("audit", "--if-due")["ran"] and not vault("audit", "--if-due")["ran"]


def test_stored_memories_are_audited_too(vault, cli, tmp_path, days_pass):
    root = make_repo(tmp_path / "shop", {"notes.txt": "one"})
    anchored = cli(
        "remember", "project", "code", "It counts.", "--project-root", root, "--anchor", "notes.txt"
    ).json
    cli("remember", "user", "editor", "Prefers tabs over spaces in every Makefile.")
    cli("remember", "user", "tabs", "In every Makefile, prefers tabs over spaces!", "--pinned")
    assert set(found(vault)) == {("memory_duplicate", "user:tabs")}
    write(root, {"notes.txt": "two"})
    days_pass(200)
    assert set(found(vault)) == {
        ("memory_duplicate", "user:tabs"),
        ("memory_review_overdue", "user:editor"),
        ("memory_stale_anchor", f"project:{anchored['project_id']}:code"),
    }
    cli("confirm", "user", "editor")
    assert ("memory_review_overdue", "user:editor") not in found(vault)


def test_cases_that_could_become_skills(vault):
    proven = "reuse_count: 3\nevidence_count: 2"
    vault.write(
        {
            "agent/a1.md": note("case_key: bisect\nreuse_count: 2\nevidence_count: 1"),
            "agent/a2.md": note("case_key: Bisect\nreuse_count: 1\nevidence_count: 1\nrisk_flags: slow"),
            "agent/young.md": note("reuse_count: 2\nevidence_count: 5"),
            "agent/wipe.md": note(f"{proven}\nrisk_flags: [Destructive]"),
            "agent/retired.md": note(f"{proven}\nstatus: deprecated"),
            "agent/written.md": note(f"{proven}\nmemory_type: skill_candidate"),
        }
    )
    assert {
        group: {case["case_key"]: case["obstacles"] for case in cases}
        for group, cases in vault("skills").items()
    } == {
        "suggested": {"bisect": []},
        "not_yet": {"wipe": ["flagged Destructive"], "young": ["reuse_count is under 3"]},
        "candidates": {"written": []},
    }


def test_doctor_checks_the_vault_and_repairs_only_its_index(vault, cli, home, days_pass, monkeypatch):
    from scoped_memory.doctor import examine

    monkeypatch.setattr(examine, "CHECKS", {"vault": examine.CHECKS["vault"]})
    assert health(cli) == []
    (index,) = home.glob("vaults/*.sqlite3")
    with closing(sqlite3.connect(index)) as sql, sql:
        sql.execute("DELETE FROM postings WHERE term = 'agent'")
    assert health(cli) == [("error", "The vault's index is damaged.")]
    assert health(cli, "--repair") == []

    (vault.root / "INDEX.md").unlink()
    commit(vault.root)
    vault.claim("codex", {"db.md": "password: hunter22x"})
    vault.closeout("codex")
    git(vault.root, "remote", "add", "origin", "https://me:hunter22x@example.invalid/notes.git")
    days_pass(9)
    rows = health(cli, "--repair")
    expected = [
        "lacks INDEX.md",
        "db.md:1",
        "24 hours",
        "unclaimed",
        "was blocked",
        "last audit",
        "remote.origin.url",
        "not pushed",
    ]
    assert [words in detail for words, (_, detail) in zip(expected, rows, strict=True)] == [True] * len(
        expected
    )
    assert "hunter22x" not in str(rows) and not (vault.root / "INDEX.md").exists()
