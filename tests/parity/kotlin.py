"""Kotlin and Java files that call each other, with extensions, inferred types and `expect` declarations."""

from hypothesis import strategies as st

_IMPORTS = ["p.A", "q.B", "q.*", "p.*", "p.top", "q.ext", "q.B as A", "p.A.Companion.make", "p.O.*", "x.y.*"]
_HEADS = [
    "open class NAME",
    "class NAME(val a: A, n: Int = 1) : J()",
    "data class NAME(var a: A, val b: B)",
    "class NAME : A(), E",
    "interface NAME : E",
    "object NAME",
    "sealed class NAME<T>(val t: T) : B",
]
_MEMBERS = [
    "open fun f(i: Int = 0): A = A()",
    "override fun f(i: Int) = g()",
    "fun g() = top().apply { f() }",
    "val c = B().g()",
    "val c by lazy { J().a }",
    "fun h(x: Any) { if (x is B) x.g().ext(); c.f(i = 1); J().a = make(); E().run() }",
    "fun k(all: List<B>) = all.map { (a, b) -> a + b }.first().copy().c",
    "operator fun plus(b: B) = b.c",
    "companion object { @JvmStatic fun make() = A() }",
    "fun broken( {",
]
_TOP = [
    "fun top() = A()",
    "fun top(): B = B()",
    "private fun top() = J()",
    "fun A.ext() = g()",
    "val B.c get() = top()",
    "fun build(block: A.() -> Unit) = 1\nfun use() = build { f().g() }",
    "typealias E = A",
    "object O { fun make() = J() }",
]


def _kotlin(name, package):
    def text(mark, package, imports, head, members, top):
        lines = [mark, f"package {package}", *(f"import {each}" for each in imports), f"{head} {{", *members]
        return "\n".join([*lines, "}", *top]).replace("NAME", name)

    return st.builds(
        text,
        st.sampled_from(["", "", '@file:JvmName("Tools")']),
        st.sampled_from([package, package, "p"]),
        st.lists(st.sampled_from(_IMPORTS), max_size=3),
        st.sampled_from(_HEADS),
        st.lists(st.sampled_from(_MEMBERS), max_size=4),
        st.lists(st.sampled_from(_TOP), max_size=2),
    )


_JAVA = st.builds(
    lambda base, members: f"package p;\nimport q.*;\npublic class J {base} {{\n{' '.join(members)}\n}}",
    st.sampled_from(["", "extends A", "implements E"]),
    st.lists(
        st.sampled_from(
            [
                "public A getA() { return AKt.top(); }",
                "public void setA(A a) { a.getC().g(); Tools.top().f(1); }",
                "public A f(int i) { BKt.ext(A.make()); return O.INSTANCE.make().getA(); }",
            ]
        ),
        max_size=3,
    ),
)


def _platform(*words):
    declarations = "{0} class E {{\n{0} fun run(): A\n}}\n{0} fun top(): A\nfun own() = E().run()\n"
    return st.sampled_from(["package p\n" + declarations.format(word) for word in words])


FILES = {
    "kt/src/main/p/A.kt": _kotlin("A", "p"),
    "kt/src/main/p/C.kt": _kotlin("C", "p"),
    "kt/src/main/q/B.kt": _kotlin("B", "q"),
    "kt/src/main/p/J.java": _JAVA,
    "kt/src/commonMain/E.kt": _platform("expect", ""),
    "kt/src/jvmMain/E.kt": _platform("actual", ""),
    "kt/run.kts": st.sampled_from(["import p.*\ntop().f()", "fun top() = p.A()\ntop().g()"]),
}
