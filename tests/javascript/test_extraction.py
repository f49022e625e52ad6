"""Definitions, signatures and call sites, and files that are odd or broken."""

import codecs

import pytest

from graphify.model.facts import Parameter, Signature
from graphify.model.links import Arguments
from graphify.toolkit.reading.search import TERM
from graphify.toolkit.reading.terms import RESULT
from tests.scenario import facts_of


def definitions(source):
    return {each.name: each for each in facts_of("a.ts", source).definitions}


def test_names_and_kinds():
    found = definitions("""
        test('x', () => { const local = 1; function helper() {} })
        export function helper() { const inner = () => {} }
        export const { a, b: [c] } = make(), arrow = async () => {}
        export class A { x = 1; static m() {}; m() {}; get p() {}; set p(v) {}; constructor(public y) {} }
        interface A { merged(): void }
        type T = { field: string }
        enum E { One }
    """)
    assert {name: each.kind for name, each in found.items()} == {
        **dict.fromkeys(["helper", "helper#2", "helper.inner", "arrow"], "function"),
        **dict.fromkeys(["a", "c", "A.x", "A.y", "T.field", "E.One"], "variable"),
        **dict.fromkeys(["A.m", "A.m#2", "A.p", "A.constructor", "A.merged"], "method"),
        "A": "class",
        "T": "type",
        "E": "type",
    }
    assert (found["helper"].line, found["helper.inner"].parent) == (3, "helper")


def test_signatures():
    found = definitions("""
        /** Does it.
         * @param a the first */
        export async function f(this: X, a: string, { b }: B = {}, c?, ...rest: number[]): Promise<void> {}
        function over(a: string): void
        function over(): void
        function over(...any) {}
    """)
    parameters = (
        Parameter("a", annotation="string"),
        Parameter("{ b }", optional=True, annotation="B"),
        Parameter("c", optional=True),
        Parameter("rest", "variadic", True, "number[]"),
    )
    assert found["f"].signatures == (Signature(parameters, "Promise<void>", True),)
    assert found["f"].doc == "Does it."
    assert found["over"].signature == "over(a: string): void"
    assert [len(each.parameters) for each in found["over"].signatures] == [1, 0]


def test_call_sites_keep_their_shape(project):
    project.write({"a.ts": "async function f() {\n  await é.run(1, /* c */ 2)\n  f(1, ...rest)\n}"})
    run, again = project.calls("a.ts")
    assert (run.name, run.line, run.column, run.targets) == ("run", 2, 11, ())
    assert run.arguments == Arguments(2, awaited=True)
    assert (again.source, again.arguments) == ("a.ts::f", Arguments(1, spreads=True))


def test_fingerprints_see_code_and_not_layout():
    def fingerprint(body):
        return definitions(f"function f() {{\n{body}\n}}")["f"].fingerprint

    assert fingerprint("g('a b', [1]);") == fingerprint('  g(\n"a b", // why\n [1,], /* it\'s */ )')
    distinct = ["g('a b')", "g('ab')", "g('//a')", "g('//b')", "g(/\\d/)", "g(/d/)", "g(`a  b`)"]
    assert len({fingerprint(body) for body in distinct}) == len(distinct)
    assert fingerprint("function g() { 1 }") == fingerprint("function g() { 2 }")


@pytest.mark.parametrize(
    "source",
    [
        "export type * from './a'",
        "const Box = styled.div<{ on: () => Set<A> }>`color: red`",
        "class A { static accessor x = 1 }",
        "for (using a of b) {}",
        "interface A { abstract: string }",
        "let using = f(using); using.add(1); for (using of a) {}; using b = c",
        "interface A<\n  /** why */\n  out T extends B = B,\n> {}",
        "interface A {\n  a: B\n  in2?: B\n}",
        "interface A<in T, out U = 1, in out V extends X = 1> {}",
        "interface A {\n  <T>(a: T): B\n  // next\n  <\n T>(): B<T>\n  <T>(): void\n}",
        "export { a } from './a.json' with { type: 'json' }",
        "let a: import('./a').B<string>, b: import('./a').B[]",
        "const a = await load<typeof import('./a')>('./a')",
    ],
)
def test_valid_syntax_that_the_grammar_rejects(source):
    assert facts_of("a.ts", source).diagnostic == ""


def test_ampersands_in_jsx():
    source = b'const a = <a href="/?a=1&b_c=2&d">Q&A & more &amp; &nbsp;{x&&y}</a>'
    assert facts_of("a.tsx", source).diagnostic == ""


def test_what_parses_is_kept(project):
    project.write(
        {"a.js": "function f() {}\n<<<<<<< ours\nlet = (\n=======\n>>>>>>> theirs\n;\nfunction g() { f() }\n"}
    )
    assert "syntax error" in project.problems["a.js"]
    assert "a.js::f" in project.nodes


def test_bundles_and_abysses_are_skipped(project):
    project.write(
        {
            "min.js": "function f(){}" * 100,
            "deep.ts": "[\n" * 10_000,
            "use.js": "import { f } from './min.js'; f()",
        }
    )
    assert "max_average_line_bytes" in project.problems["min.js"]
    assert project.targets("use.js") == {"min.js"}
    assert project.faults("use.js") == []


def test_depth_within_the_limit(project):
    project.write(
        {
            "chain.ts": "export class A { m() { return this } }\nexport const a = new A()" + "\n.m()" * 400,
            "members.ts": "export const a = b" + "\n.c" * 900,
            "sum.ts": "export const a = b" + "\n|| c" * 900,
            "nested.ts": "export const a = " + "() =>\n" * 900 + "1",
            "type.ts": "export type A = " + "B<\n" * 400 + "1" + ">" * 400,
            "objects.ts": "export const a = " + "{ a:\n" * 400 + "1" + "}" * 400,
            "use.ts": "import { a } from './chain'\na.m()",
        }
    )
    assert project.problems == {}
    assert len(project.edge("chain.ts::a", "chain.ts::A.m", "calls")["lines"]) == 400


def test_a_long_chain_of_operators_keeps_its_first_type(project):
    fallbacks = "\n|| null" * 20
    project.write({"a.ts": f"class A {{ m() {{}} }}\nfunction f(a: A) {{ (a{fallbacks}).m() }}"})
    assert project.targets("a.ts::f", "calls") == {"a.ts::A.m"}


def test_responses_and_markup_are_not_recorded_for_frameworks():
    facts = facts_of(
        "a.tsx",
        "app.get('/items', (c) => c.json(items))\n"
        "app.use('/more', () => router)\n"
        "function Page() { fetch('/items'); return <Frame /> }\n"
        "function client() { fetch('/items'); return made }",
    )
    results = {key: entry for key, entry in facts.interface.items() if key.startswith(RESULT)}
    assert {key for key, entry in results.items() if TERM.decode(entry)} == {f"{RESULT} 2", f"{RESULT}client"}


def test_a_callback_after_a_path_need_not_be_a_handler():
    facts = facts_of("a.js", "fetch(urls.under('/api', (base) => base + '/items'))")
    assert any(TERM.decode(entry) for key, entry in facts.interface.items() if key.startswith(RESULT))


def test_encodings_give_the_same_graph(project):
    source = "/** é */\nexport function f() {\n  f('é')\n}"
    project.write({"a.ts": source})
    clean = project.nodes, project.links
    for data in codecs.BOM_UTF8 + source.replace("\n", "\r\n").encode(), source.encode("utf-16"):
        project.write({"a.ts": data})
        assert (project.nodes, project.links) == clean


def test_components(check, project):
    check("""
        #- a.ts
        export function f() {}
        #- View.vue
        <template><p>it's f()</p></template>
        <!-- <script>hidden()</script> -->
        <script lang="ts" generic="T extends Box<string>" setup>
        import { f } from './a'
        import Card from './Card.svelte'
        function go(x: T) { f() } //> a.ts::f
        </script>
        <script src="./a.ts" />
        #- Card.svelte
        <script context="module">export function load() {}</script>
        <script>
          load() //> load
        </script>
    """)
    assert [site.name for site in project.calls("View.vue")] == ["f"]
    assert project.targets("View.vue", "imports") == {"a.ts", "Card.svelte"}
    before = project.nodes["View.vue"]["fingerprint"]
    project.edit("View.vue", "<p>", "<p hidden>")
    assert project.nodes["View.vue"]["fingerprint"] != before
