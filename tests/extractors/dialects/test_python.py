import pytest

from extractors.facts import SELF, SUPER, UNKNOWN
from tests.support import facts_of


def definitions(source):
    return [(found.name, found.kind, found.first) for found in facts_of("a.py", source).definitions]


def test_a_getter_and_its_setter_are_both_kept():
    source = "class A:\n  @property\n  def x(self): ...\n  @x.setter\n  def x(self, value): ...\n"
    assert definitions(source) == [("A", "c", 1), ("A.x", "m", 3), ("A.x", "m", 5)]


def test_definitions_under_conditions_count_and_locals_do_not():
    source = "try:\n  LIMIT = 1\nexcept E:\n  def f():\n    local = 2\n    class B: size = 3\ntype Id = int\n"
    assert definitions(source) == [
        ("LIMIT", "v", 2),
        ("f", "f", 4),
        ("f.B", "c", 6),
        ("f.B.size", "v", 6),
        ("Id", "c", 7),
    ]


def test_comments_and_decorators_lead_a_definition():
    (found,) = facts_of("a.py", "pass\n# Why.\n@route(\n  1)\nasync def f(): ...\n").definitions
    assert (found.lead, found.first) == (2, 5)


def test_definitions_around_a_syntax_error_are_found():
    facts = facts_of("a.py", "def before(): pass\nx = = 1\ndef after(): pass\n")
    assert facts.partial
    assert {"before", "after"} <= {found.name for found in facts.definitions}


@pytest.mark.parametrize(
    ("path", "function"), [("a.py", "def after(): pass"), ("a.ts", "function after() {}")]
)
def test_a_function_after_a_deep_expression_is_found(path, function):
    facts = facts_of(path, f"x = {'f(' * 3000}1{')' * 3000}\n{function}\n")
    assert facts.definitions[-1][:3] == ("after", "f", 2)


@pytest.mark.parametrize(
    ("source", "receiver"),
    [
        ("def f(): save()", ""),
        ("def f(): db.orm.save()", "db.orm"),
        ("def f(self): self.save()", SELF),
        ("def f(cls): cls.save()", SELF),
        ("def f(self): super(A, self).save()", SUPER),
        ("def f(self): self.db.save()", UNKNOWN),
        ("def f(): open().save()", UNKNOWN),
        ("def f(save): save()", UNKNOWN),
        ("def f(*db): db.save()", UNKNOWN),
        ("def f(**db: int): db.save()", UNKNOWN),
        ("def f():\n  with a as db: db.save()", UNKNOWN),
        ("def f():\n  with a as (db, b): db.save()", UNKNOWN),
        ("def f():\n  [a, db] = b\n  db.save()", UNKNOWN),
        ("def f():\n  match a:\n    case [db]: db.save()", UNKNOWN),
        ("def f():\n  match a:\n    case Db(): Db.save()", "Db"),
        ("def f(db):\n  def g(): db.save()", UNKNOWN),
        ("def f():\n  def g(db): pass\n  db.save()", "db"),
        ("def f(db): pass\ndb.save()", "db"),
        ("run = lambda db: db.save()", UNKNOWN),
        ("done = [db.save() for db in all]", UNKNOWN),
    ],
)
def test_a_call_says_what_it_was_looked_up_on(source, receiver):
    references = facts_of("a.py", source).references
    assert [used.receiver for used in references if used.name == "save"] == [receiver]
