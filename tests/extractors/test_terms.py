import pytest

from extractors.terms import TermIds, query_terms, term_id, text_terms


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("parseInvoice", "invoices"),
        ("to_json", "toJson"),
        ("HTTPServer", "http server"),
        ("reloadURLs", "urls"),
        ("retry_policy", "retry-policy"),
        ("check_token", "where is the token checked"),
        ("用户申请退款后恢复库存", "退款"),
        ("用户申请退款后恢复库存", "库"),
        ("调用parseInvoice函数", "invoice"),
        ("ＡＰＩ", "api"),
        ("Größe", "größe"),
        ("def where()", "where"),
    ],
)
def test_a_text_has_every_term_of_a_query_for_it(text, query):
    assert query_terms(query)
    assert set(query_terms(query)) <= set(text_terms(text))


@pytest.mark.parametrize("word", ["x" * 100_000, "4111111111111111", "a8f3k2m9x7q1z5w4b6n0c3", "___"])
def test_data_gives_no_terms(word):
    assert text_terms(word) == []


def test_the_remembered_ids_are_those_of_the_terms():
    text = "parseInvoice(退款, max_items) parseInvoice é"
    assert list(TermIds().of(text.encode())) == [term_id(term) for term in text_terms(text)]
