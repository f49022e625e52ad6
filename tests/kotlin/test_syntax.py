import pytest

from tests.scenario import facts_of

# The grammar refuses, or silently misreads, something on nearly every line.
AWKWARD = """@file:Suppress("x")
package a.b

/** Counts things. */
@Marker
const val LIMIT = 1

@Target(CLASS)
annotation class Marker

@Service @Scope("x")
class Outer {
  class Builder
    @Inject
    internal constructor(@get:[A B] val size: Int) : Base by delegate {
      var body = 1
        @Synchronized set(value) { field = value }
      init { check(size) }
    }
  object One { fun f() = 1 }
  companion object { val <T> List<T>.second get() = this[1] }
}

enum class Kind { A { override fun f() {} }, B; open fun f() {} }

context(log: Log)
fun `it's a test`(in1: Int, open: (Int) -> Unit, vararg rest: List<Int>?) {
  val final = suspend { 1 }
  get("/path") { in1.toString() } get key
  when (in1) {
    is Int if in1 > 0 -> open(1)
    else -> println($$"${a} @b /* c")
  }
  /* a /* nested */ comment with "a quote */
  val listener = object : Listener { override fun on() {} }
}"""


def test_definitions_in_code_that_the_grammar_gets_wrong():
    facts = facts_of("A.kt", AWKWARD)
    assert facts.diagnostic == ""
    test = "it's a test(Int,Function1,List...)"
    assert {one.name: (one.kind, one.line, *one.decorators) for one in facts.definitions} == {
        "LIMIT": ("variable", 6, "Marker"),
        "Marker": ("class", 9, "Target"),
        "Outer": ("class", 12, "Service", "Scope"),
        "Outer.Builder": ("class", 13),
        "Outer.Builder.Builder(Int)": ("method", 15, "Inject"),
        "Outer.Builder.size": ("variable", 15, "A", "B"),
        "Outer.Builder.body": ("variable", 16, "Synchronized"),
        "Outer.One": ("class", 20),
        "Outer.One.f()": ("method", 20),
        "Outer.Companion": ("class", 21),
        "Outer.Companion.second(this:List)": ("variable", 21),
        "Kind": ("class", 24),
        "Kind.A": ("variable", 24),
        "Kind.A.$Kind": ("class", 24),
        "Kind.A.$Kind.f()": ("method", 24),
        "Kind.B": ("variable", 24),
        "Kind.f()": ("method", 24),
        test: ("function", 27),
        f"{test}.$Listener": ("class", 35),
        f"{test}.$Listener.on()": ("method", 35),
    }
    assert (facts.definitions[0].doc, facts.definitions[0].signature) == (
        "Counts things.",
        "@Marker const val LIMIT",
    )
    assert facts.definitions[-3].end_line == 36


def test_an_edit_changes_the_fingerprint_of_its_own_definition():
    def changed(old, new):
        pairs = zip(
            *(facts_of("A.kt", text).definitions for text in (AWKWARD, AWKWARD.replace(old, new))),
            strict=True,
        )
        return [before.name for before, after in pairs if before.fingerprint != after.fingerprint]

    assert changed("check(size)", "check(0)") == ["Outer.Builder.Builder(Int)"]
    assert changed('Scope("x")', 'Scope("y")') == ["Outer"]
    assert changed("nested", "inner") == []


def test_a_broken_file_keeps_what_can_be_read():
    facts = facts_of("A.kt", "fun whole() {}\nclass A { fun broken( {\n")
    assert facts.diagnostic.startswith("syntax error")
    assert facts.definitions[0].name == "whole()"


@pytest.mark.parametrize(
    "member",
    [
        "fun a() { when (o) { is Row if x > 0 -> b(); else -> {} } }",
        "fun a() = when (o) {\n else if c -> 1\n else -> if (d) 2\n else if (e) f { x -> 3 } else 4\n}",
        "fun a() = x.map { (k, v): Pair<A, B> -> k }",
        "fun a() = x.map(String?::orEmpty)",
        "fun a(b: context(Log) Row.() -> Unit) {}",
        "context(f: () -> Unit) fun a() {}",
    ],
)
def test_a_class_keeps_its_members_around_rare_syntax(member):
    facts = facts_of("A.kt", f"class A {{\n{member}\nfun z() {{}}\n}}")
    assert facts.diagnostic == ""
    assert facts.definitions[-1].name == "A.z()"
