from benchmarks.accuracy.ctags import Tag, compare
from tests.support import facts_of


def test_a_definition_answers_for_one_nearby_tag_of_its_name():
    source = "struct A {\n  bool operator==(A a) {}\n  void f() {}\n};\nvoid only_ours() {}"
    found = [Tag("a.cc", 1, "A", "struct"), Tag("a.cc", 2, "operator ==", "function")]
    missed = [Tag("a.cc", 1, "A", "function"), Tag("a.cc", 30, "f", "function")]
    lacking, extra = compare(found + missed, facts_of("a.cc", source).definitions)
    assert lacking == missed
    assert [definition.name for definition in extra] == ["A.f", "only_ours"]
