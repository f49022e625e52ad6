"""Scripts whose edges depend on each other's exports and types, and on the configs that steer imports."""

import json

from hypothesis import strategies as st

_SPECIFIERS = st.sampled_from(
    [
        *("./a", "./b", "./c", "./a.js", "./x", "./bar") * 3,
        *(
            "./old",
            "./old.js",
            "./View.vue",
            "../lib",
            "@/a",
            "@/x",
            "a",
            "#inner",
            "lib",
            "lib/extra",
            "react",
        ),
    ]
)
_NAMES = st.sampled_from(["A", "B"])


def _statements(*templates):
    return st.builds(
        lambda template, specifier, name: template.replace("%s", specifier).replace("%n", name),
        st.sampled_from(templates),
        _SPECIFIERS,
        _NAMES,
    )


_IMPORTS = _statements(
    "import { A, B, make, shared } from '%s'",
    "import { %n, make } from '%s'",
    "import A, * as all from '%s'",
    "export * from '%s'",
    "export { %n, make } from '%s'",
    "export { %n as B, default as shared } from '%s'",
    "const lazy = import('%s').then((all) => all.make().run())",
)
_DECLARATIONS = _statements(
    "export class %n { run() {} }",
    "export class A extends B { stop() { super.run() } }",
    "export class %n implements B { field: A; run() { this.field.run() } }",
    "export class %n { constructor(public field: B) {} }",
    "export interface %n { run(): A; field: B }",
    "export type B = Promise<A> | A[]",
    "export function make(): %n { return null! }",
    "export const make = () => new %n()",
    "export function make<T>(each: (item: %n) => T): T { return null! }",
    "export const shared = make()",
    "export const shared = make",
    "export class B extends A { constructor() { super() } }",
    "export default %n",
    "declare global { function everywhere(): %n }",
    "function broken( {",
)
_USES = _statements(
    "function use() { make().run(); make().field.run(); shared.field.stop() }",
    "async function wait(b: B) { (await b).run(); new %n().run(); all.make() }",
    "make((item) => item.field).run(); everywhere().run()",
)
_TYPESCRIPT = st.builds(
    lambda *parts: "\n".join(line for part in parts for line in part),
    st.lists(_IMPORTS, max_size=3),
    st.lists(_DECLARATIONS, max_size=3),
    st.lists(_USES, max_size=2),
)
# Files drawn at random seldom form a chain, so these do: the edges of `c` rest on types that `a` declares.
_FAR = st.builds(
    (
        "export class A {{ run() {{}} }}\nexport class B {{ run() {{}} }}\n"
        "export class Base extends {} {{ field: {}; result(): {} {{}} }}\n"
        "export const make = () => new {}()\n"
        "export interface Props {{ title{}: string }}\nexport function Card(props: Props) {{}}"
    ).format,
    *[_NAMES] * 4,
    st.sampled_from(["", "?"]),
)
_NEAR = st.builds(
    "import {{ Base }} from '{0}'\nexport class Near extends Base {{}}\nexport * from '{0}'\n{1}".format,
    st.sampled_from(["./a", "./a", "./a.js", "@/a"]),
    _IMPORTS,
)
_USER = st.just(
    "import { Card, Near, make } from './b'\n"
    "const card = <Card />, near = new Near()\n"
    "function inherited(near: Near) { near.run() }\n"
    "function field(near: Near) { near.field.run() }\n"
    "function result(near: Near) { near.result().run(); make().run() }"
)
_COMMONJS = st.lists(
    _statements(
        "const { %n, make } = require('%s')",
        "const all = require('%s'); all.make(); all()",
        "module.exports = require('%s')",
        "module.exports = { make() { return new %n() }, %n }",
        "exports.make = function () {}",
        "function %n() {}\n%n.prototype.run = function () {}\nmodule.exports = %n",
        "make().run()",
    ),
    max_size=4,
).map("\n".join)


def _lines(*groups):
    lists = [st.lists(group, min_size=1, max_size=3) for group in groups]
    return st.tuples(*lists).map(lambda parts: "\n".join(line for part in parts for line in part))


# Barrels nest, form cycles and shadow each other's names, and some of their members are missing or unparsed.
_STARS = st.sampled_from(
    [*("./one", "./two", "./inner") * 3, "./index", "./front", "./gone", "../a", "../old", "react", "vue"]
).map("export * from '{}'".format)
# A barrel that only passes on a module of over 100 entries refers to that module's table.
_LARGE = st.just("export const " + ", ".join(f"v{n} = 0" for n in range(101)))
_BARREL = _lines(_STARS, _STARS | _DECLARATIONS | _LARGE)
_MEMBER = _lines(_DECLARATIONS, _DECLARATIONS | _STARS | _LARGE) | st.just("\0")
# Past 8 spreads, an exported object has a table too.
_SPREADS = (
    st.lists(
        st.sampled_from(["./one", "./two", "./gone", "../old", "../a.js", "react"]), min_size=8, max_size=10
    )
    .map(lambda specifiers: ", ".join(f"...require('{each}')" for each in specifiers))
    .map("module.exports = {{ {} }}".format)
)
_SHOPPER = st.just(
    "import { A, make, absent } from './bar'\nimport { B, shared } from './bar/front'\n"
    "import { make as spread } from './bar/all'\n"
    "function use() { make().run(); new A().run(); new B().run(); shared.run(); absent(); spread() }"
)


def _json(**fields):
    optional = {name: st.sampled_from(values) for name, values in fields.items()}
    return st.fixed_dictionaries({}, optional=optional).map(json.dumps) | st.just("{ // broken")


_TSCONFIG = _json(
    extends=["./base", "../base.json", "./tsconfig.json", "lib/base.json"],
    compilerOptions=[
        {"baseUrl": "web"},
        {"paths": {"@/*": ["./web/*"]}},
        {"baseUrl": ".", "paths": {"@/*": ["lib/src/*", "*"], "lib": ["web/c"]}},
        {"outDir": "dist", "rootDir": "src"},
        {"customConditions": ["source"]},
        {"module": "nodenext"},
        {"moduleResolution": "bundler"},
    ],
    include=[["web"], ["src/**/*"], []],
    references=[[{"path": "./lib"}], [{"path": "./base.json"}]],
)

FILES = {
    "web/a.ts": _FAR | _TYPESCRIPT,
    "web/b.ts": _NEAR | _TYPESCRIPT,
    "web/c.tsx": _USER | _TYPESCRIPT,
    # It shares what is worked out for the exports that `c.tsx` imports too.
    "web/d.tsx": _USER,
    **dict.fromkeys(["web/x.ts", "web/x/index.ts", "lib/src/index.ts"], _TYPESCRIPT),
    **dict.fromkeys(["web/old.js", "web/a.js", "lib/index.js"], _COMMONJS),
    **dict.fromkeys(["web/bar/index.ts", "web/bar/inner.ts"], _BARREL),
    **dict.fromkeys(["web/bar/one.ts", "web/bar/two.d.ts"], _MEMBER),
    "web/bar/front.ts": _STARS,
    "web/bar/all.js": _SPREADS,
    "web/shop.ts": _SHOPPER,
    "web/View.vue": _TYPESCRIPT.map('<script lang="ts">\n{}\n</script>'.format),
    **dict.fromkeys(["tsconfig.json", "base.json", "lib/tsconfig.json"], _TSCONFIG),
    "package.json": _json(
        workspaces=[["lib"], ["*", "!lib"], {"packages": ["*"]}],
        imports=[{"#inner": "./web/a.js"}, {"#inner": "lib"}],
        dependencies=[{"lib": "file:web"}, {"lib": "workspace:*"}, {"lib": "^1.0.0"}],
        type=["module"],
    ),
    "lib/package.json": _json(
        name=["lib", "lib", "a"],
        version=["1.2.0", "2.0.0"],
        typesVersions=[{"*": {"*": ["src/index.ts"]}}],
        main=["dist/index.js", "index.js"],
        exports=[
            {".": {"source": "./src/index.ts", "default": "./index.js"}},
            {"./*": "./src/index.ts"},
            {"node": {"require": "./index.js"}, "default": "./src/index.ts"},
        ],
    ),
    "pnpm-workspace.yaml": st.sampled_from(["packages:\n  - lib\n", "packages: []\n"]),
}
