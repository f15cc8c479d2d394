import pytest

from scoped_memory.semantic.verdict import Stored, judge

KNOWN = "The staging server listens on port 7001 and restarts every night after the database backup."


@pytest.mark.parametrize(
    ("text", "distance", "verdict"),
    [
        (KNOWN, None, "NOOP"),
        ("the STAGING server listens on port 7001", None, "NOOP"),
        (KNOWN.replace("7001", "7002"), None, "UPDATE"),
        (KNOWN.replace("and restarts", "and does not restart"), None, "UPDATE"),
        ("The staging server restarts weekly.", None, "UPDATE"),
        ("The staging server has Debian and little memory.", None, "MERGE_REQUIRED"),
        ("Invoices round half up.", None, "ADD"),
        ("Invoices round half up.", 0.32, "UPDATE"),
        ("Invoices round half up.", 0.55, "MERGE_REQUIRED"),
        ("Invoices round half up.", 0.56, "ADD"),
        ("Staging takes the key AKIA" + "IOSFODNN7QUOKKAS", 0.0, "ASK_USER"),
        ("?!", None, "ADD"),
    ],
)
def test_the_first_rule_that_is_met_decides(text, distance, verdict):
    assert judge(text, [Stored(KNOWN, distance)]).verdict == verdict


def test_the_text_that_decides_comes_first():
    stored = [Stored("部署之前先跑测试"), Stored("用户申请退款后恢复库存，并且通知仓库")]
    judgement = judge("申请退款后恢复库存", stored)
    assert [(one.position, one.verdict) for one in judgement.nearest] == [(1, "NOOP"), (0, "ADD")]
    assert judge("anything", []).verdict == "ADD"


def test_a_negation_elsewhere_in_the_stored_text_changes_nothing():
    assert (
        judge("Deploy with make ship.", [Stored("Never use sudo. Deploy with make ship.")]).verdict == "NOOP"
    )
