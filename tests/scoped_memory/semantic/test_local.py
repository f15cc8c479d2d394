import numpy as np

from scoped_memory.semantic.local import MAX_WINDOWS, WINDOW
from scoped_memory.semantic.models import embedder_for


def test_a_home_has_no_embedder_until_one_is_pulled(home):
    assert embedder_for(home) is None and not (home / "models").exists()


def test_meaning_brings_texts_together_whatever_the_batch(model, home):
    texts = ["The car will not start.", "My automobile's engine is dead.", "Invoices round half up."]
    car, automobile, invoices = (one.vector for one in embedder_for(home).embed(texts))
    assert car @ automobile > 0.4 > 0.1 > car @ invoices
    assert np.array_equal(embedder_for(home).embed(texts[1:2])[0].vector, automobile)


def test_any_text_can_be_embedded(model, home):
    long, empty, broken = embedder_for(home).embed(
        ["word " * 5000, "", "\ud800 \0 [SEP] and a few more words"]
    )
    assert long.tokens.shape == (WINDOW * MAX_WINDOWS, 384) and empty.tokens is None
    assert np.allclose(np.linalg.norm([long.vector, empty.vector, broken.vector], axis=1), [1, 0, 1])


def test_texts_that_the_model_cannot_read_are_near_nothing(model, home):
    refund, deploy = embedder_for(home).embed(["用户申请退款后恢复库存", "部署之前先跑测试"])
    assert refund.vector @ deploy.vector == 0
