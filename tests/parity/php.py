"""Few classes, traits and functions in two namespaces, with two roots for Composer to load them from."""

from hypothesis import strategies as st

_IMPORTS = [
    "App\\B as A",
    "Lib\\B",
    "app\\t",
    "App\\Gone",
    "App",
    "function Lib\\f",
    "const Lib\\K",
    "Psr\\Log",
]
_HEADS = [
    "class NAME",
    "class NAME extends A implements I",
    "/** @mixin B\n @method B magic() */ class NAME extends \\Exception",
    "/** @template T */ abstract class NAME extends B",
    "/** @extends B<A> */ class NAME extends B",
    "interface NAME",
    "trait NAME",
]
_MEMBERS = [
    "use T;",
    "use T, B { T::run insteadof B; run as go; }",
    "function run(): static { return $this; }",
    "function RUN(A|B $x) { $x->run()->go(); parent::run(); return new B; }",
    "function __construct(public ?B $b = null) { $this->c = new A; } private $c;",
    "/** @return T[] */ function all() { foreach ($this->b->all() as $x) { $x->run(); $x->magic(); } }",
    "function __call($n, $a) { f(K); $this->c->gone(); [A::class, 'run']; 'App\\B'; }",
    "const K = B::K; function g(I $i) { if ($i instanceof A) { $i->all(); } new Gone(); }",
    "function viaUser() { $this->all(); self::run(); }",
    "function broken( {",
]
_OUTSIDE = [
    "",
    "function f() {}",
    "const K = 1;",
    "require __DIR__ . '/B.php';",
    "class_alias(A::class, 'App\\Gone');",
]


def _file(name, namespace):
    def text(namespace, imports, head, members, outside):
        lines = [f"<?php namespace {namespace};", *(f"use {each};" for each in imports)]
        return "\n".join([*lines, f"{head} {{", *members, "}", outside]).replace("NAME", name)

    return st.builds(
        text,
        st.sampled_from([namespace, namespace, namespace, "Lib"]),
        st.lists(st.sampled_from(_IMPORTS), max_size=2),
        st.sampled_from(_HEADS[-2:] if name in "IT" else _HEADS),
        st.lists(st.sampled_from(_MEMBERS), max_size=4),
        st.sampled_from(_OUTSIDE),
    )


FILES = {
    "php/composer.json": st.sampled_from(
        [
            '{"autoload": {"psr-4": {"App\\\\": ["src", "old"]}}}',
            '{"autoload": {"psr-0": {"App": "src"}, "classmap": ["old"]}}',
            "{",
        ]
    ),
    **{f"php/src/{name}.php": _file(name, "App") for name in "ABIT"},
    "php/old/A.php": _file("A", "App"),
    "php/old/B.php": _file("B", "Lib"),
}
