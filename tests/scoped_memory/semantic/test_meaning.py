"""With the real model."""

import json
import os
import shutil

import pytest

from benchmarks.project_memories import MEMORIES, figures
from tests.support import make_repo, run_cli, write

HEAVY = "{'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'}"


def findings(cli, root, *options):
    rows = json.loads(cli("doctor", root, *options).out)["checks"]
    return [(row["status"], row["detail"]) for row in rows if row["check"] == "models"]


@pytest.fixture
def only_model_checks(monkeypatch):
    from scoped_memory.doctor import examine

    monkeypatch.setattr(examine, "CHECKS", {"models": examine.CHECKS["models"]})


def test_questions_in_other_words_are_answered_and_unrelated_ones_are_not(model, store, cli):
    for topic, content, _ in MEMORIES:
        store.remember("user", topic, content)
    measured = figures(store)
    assert measured["in_first_three"] >= 18 and measured["empty_for_unrelated"] >= 16
    assert store.recall(query="test_checkout")["items"][0]["topic"] == "flaky"
    cli("models", "off")
    assert figures(store)["in_first_three"] <= 6


def test_the_graph_and_unreadable_scripts_still_lead_to_memories(model, save, store, root, topics):
    save("a", "It reboots on Sundays.", entities=[{"name": "Atlas", "aliases": ["zq7"]}])
    save("退款", "用户申请退款后恢复库存")
    save("部署", "部署之前先跑测试")
    assert (topics("zq7"), topics("恢复库存"), topics("今天天气很好")) == (["a"], ["退款"], [])
    assert store.prewrite("服务器每晚重启", project_root=root)["verdict"] == "ADD"


def test_a_paraphrase_is_a_duplicate(model, save, store, root):
    save("refunds", "Customers are reimbursed within five business days.")
    paraphrase = "Buyers get a refund in under a week."
    assert store.prewrite(paraphrase, project_root=root)["verdict"] == "MERGE_REQUIRED"
    assert store.prewrite("Use tabs in Makefiles.", project_root=root)["verdict"] == "ADD"
    save("b", "The automobile will not start in cold weather.")
    [duplicate] = save("c", "The car does not start when it is freezing cold outside.")["likely_duplicates"]
    assert duplicate["topic"] == "b" and duplicate["jaccard"] < 0.35


def test_documents_are_found_by_meaning(model, store, root):
    text = "# Returns\n\nBuyers are reimbursed within a week.\n\n# Couriers\n\nParcels leave the warehouse at noon.\n"
    assert store.ingest_documents([write(root, {"a.md": text}) / "a.md"], project_root=root)["embedded"] == 2
    assert store.search_documents(root, query="how long does a refund take?")["chunks"][0]["lines"] == [1, 3]
    assert store.search_documents(root, query="who painted the Mona Lisa?")["chunks"] == []


def test_without_a_model_the_answer_says_so_or_is_refused(save, cli, root, monkeypatch, only_model_checks):
    save("a", "The car is red.")
    assert cli("recall", root, "--query", "car").json["retrieval"] == "lexical"
    assert "models pull" in cli("reindex", "--embed").error and findings(cli, root)[0][0] == "ok"
    monkeypatch.setenv("SCOPED_MEMORY_REQUIRE_SEMANTIC", "1")
    assert (
        "models pull" in cli("recall", root, "--query", "car").error and findings(cli, root)[0][0] == "error"
    )
    assert "models pull" in save("b", "Kept.")["warning"] and len(cli("recall", root).json["items"]) == 2


def test_a_damaged_or_missing_model_loses_no_write(
    model_folder, cli, save, store, root, tmp_path, only_model_checks
):
    save("a", "The car is red.")
    folder = tmp_path / "model"
    for name in ("onnx/model.onnx", "tokenizer.json"):
        write(folder, {name: b""})
        shutil.copyfile(os.path.join(model_folder, name), folder / name)
    assert cli("models", "pull", folder).json["embedder"]["folder"] == str(folder)
    assert findings(cli, root)[1] == ("warning", "1 memories and chunks have no vector.")
    assert [status for status, _ in findings(cli, root, "--repair")] == ["ok", "ok"]

    os.truncate(folder / "onnx/model.onnx", 1000)
    assert "damaged or were replaced" in save("b", "The van is blue.")["warning"]
    answer = store.recall(root, query="van")
    assert (answer["retrieval"], answer["items"][0]["topic"], findings(cli, root)[0][0]) == (
        "lexical",
        "b",
        "error",
    )
    assert "cannot be loaded" in cli("models", "pull", folder).error
    (folder / "tokenizer.json").unlink()
    assert "Cannot read" in store.recall(root, query="van")["warning"]
    assert "has no tokenizer.json" in cli("models", "pull", folder).error
    assert "has no onnx/model.onnx or model.onnx" in cli("models", "pull", root).error
    assert "neither a folder nor" in cli("models", "pull", tmp_path / "none").error
    cli("models", "off")
    assert (folder / "onnx/model.onnx").exists()


def test_a_download_lives_in_the_home_until_it_is_turned_off(model_folder, cli, home):
    embedder = cli("models", "pull").json["embedder"]
    assert embedder["name"] == "Xenova/all-MiniLM-L6-v2"
    assert [str(path) for path in (home / "models").iterdir()] == [embedder["folder"]]
    assert "gives vectors" in cli("models", "pull", embedder["folder"], "--reranker").error
    cli("models", "off")
    assert list((home / "models").iterdir()) == []


def test_an_onnx_cross_encoder_reads_pairs_and_sets_the_order(model_folder, cli, save, topics, tmp_path):
    """Its score is the number of tokens in the second text of the pair."""
    from onnx import TensorProto, helper

    graph = helper.make_graph(
        [
            helper.make_node("Cast", ["token_type_ids"], ["second"], to=TensorProto.FLOAT),
            helper.make_node("ReduceSum", ["second"], ["logits"]),
        ],
        "length",
        [helper.make_tensor_value_info("token_type_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 1])],
    )
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    folder = write(tmp_path / "cross", {"model.onnx": network.SerializeToString()})
    shutil.copy(os.path.join(model_folder, "tokenizer.json"), folder)
    save("short", "Red car.")
    save("long", "The car was seen somewhere near the old harbour last week. " * 60)
    assert topics("red car") == ["short", "long"]
    assert "try --reranker" in cli("models", "pull", folder).error
    assert cli("models", "pull", folder, "--reranker").status == 0 and topics("red car") == ["long", "short"]


def test_code_queries_and_hooks_import_no_model_library(model, store, tmp_path):
    root = make_repo(tmp_path, {"car.py": "def drive_car(): ...\n"})
    store.remember("project", "car", "Drive the car slowly.", project_root=root)
    absent = f"sys.modules.update(dict.fromkeys({HEAVY}))"
    event = json.dumps({"cwd": str(root), "prompt": "where is drive_car"}).encode()
    for arguments in (("engineering-context", root, "--query", "drive car"), ("hook", "SessionStart")):
        outcome = run_cli(*arguments, prelude=absent, input=event)
        assert "slowly" in outcome.out and "lexical" not in outcome.out
    answer = run_cli("recall", root, "--query", "car", prelude=absent).json
    assert answer["items"] and "extra `semantic`" in answer["warning"]
