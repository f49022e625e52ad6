"""From a specifier to a file."""

import json

import pytest


def imported(project, specifier, files, importer="src/use.ts"):
    written = {
        path: json.dumps(content) if isinstance(content, dict) else content for path, content in files.items()
    }
    project.write({**written, importer: f"import '{specifier}'"})
    (target,) = project.targets(importer, "imports")
    return target, project.nodes[target]["kind"]


@pytest.mark.parametrize(
    ("specifier", "present", "wanted"),
    [
        ("./x", "src/x.js src/x.ts src/x/index.ts", "src/x.ts"),
        ("./x", "src/x/index.tsx", "src/x/index.tsx"),
        ("./x/", "src/x.ts src/x/index.ts", "src/x/index.ts"),
        ("./x.js", "src/x.js src/x.ts", "src/x.ts"),
        ("./x.mjs", "src/x.ts src/x.mts", "src/x.mts"),
        ("./x.service", "src/x.service.ts", "src/x.service.ts"),
        ("./x", "src/x.d.ts src/x.js", "src/x.d.ts"),
        ("..", "index.js src.js", "index.js"),
        ("./x.ts?worker", "src/x.ts", "src/x.ts"),
    ],
)
def test_probing(project, specifier, present, wanted):
    assert imported(project, specifier, dict.fromkeys(present.split(), "")) == (wanted, "file")


def test_javascript_means_the_script_beside_a_declaration_file(project):
    assert imported(project, "./x", {"x.d.ts": "", "x.js": ""}, "use.js") == ("x.js", "file")


def test_assets_and_what_is_missing(project):
    assert imported(project, "./a.css", {"src/a.css": ""}) == ("src/a.css", "asset")
    assert imported(project, "./a.json", {"src/a.json": "{}"}) == ("src/a.json", "asset")
    assert imported(project, "./gone.js", {}) == ("src/gone.js", "placeholder")
    assert imported(project, "../../out", {}) == ("../out", "placeholder")


def options(**values):
    return {"compilerOptions": values}


@pytest.mark.parametrize(
    ("specifier", "configs", "wanted"),
    [
        ("x", {"tsconfig.json": options(baseUrl="lib")}, "lib/x.ts"),
        ("x", {"jsconfig.json": options(baseUrl="lib")}, "lib/x.ts"),
        ("react", {"tsconfig.json": options(baseUrl="lib", paths={"*": ["*"]})}, "ext:js:react"),
        ("@/x", {"tsconfig.json": options(paths={"@/*": ["./none/*", "./lib/*"]})}, "lib/x.ts"),
        ("@/a/x", {"tsconfig.json": options(paths={"@/*": ["none/*"], "@/a/*": ["lib/*"]})}, "lib/x.ts"),
        ("@/gone", {"tsconfig.json": options(paths={"@/*": ["./lib/*"]})}, "lib/gone"),
        ("./x", {"tsconfig.json": options(rootDirs=["src", "lib"])}, "lib/x.ts"),
        (
            "../lib/x",
            {"tsconfig.json": options(moduleSuffixes=[".ios", ""]), "lib/x.ios.ts": ""},
            "lib/x.ios.ts",
        ),
        (
            "a",
            {"tsconfig.json": {"extends": "./lib/base"}, "lib/base.json": options(paths={"a": ["./x"]})},
            "lib/x.ts",
        ),
        (
            "a",
            {
                "tsconfig.json": {"extends": ["./one.json", "./deep/two.json", "./tsconfig.json"]},
                "one.json": options(paths={"a": ["./none"]}),
                "deep/two.json": options(paths={"a": ["${configDir}/lib/x"]}),
            },
            "lib/x.ts",
        ),
        (
            "x",
            {
                "tsconfig.json": {
                    "files": [],
                    "references": [{"path": "./node.json"}, {"path": "./app.json"}],
                },
                "node.json": {"include": ["src"], "exclude": ["**/use.*"], **options(baseUrl="none")},
                "app.json": {"include": ["src/**/*.ts"], **options(baseUrl="lib")},
            },
            "lib/x.ts",
        ),
        ("x", {"tsconfig.json": options(baseUrl="lib"), "src/tsconfig.json": {}}, "ext:js:x"),
        (
            "x",
            {"tsconfig.json": '{ // why\n "a": "//", /* no */ "compilerOptions": {"baseUrl": ".\\\\lib",},}'},
            "lib/x.ts",
        ),
        ("x", {"tsconfig.json": {"compilerOptions": [], "extends": 1, "references": [1]}}, "ext:js:x"),
        ("#in/x", {"package.json": {"imports": {"#in/*": {"import": "./lib/*.js"}}}}, "lib/x.ts"),
        ("#dep", {"package.json": {"imports": {"#dep": "left-pad"}}}, "ext:js:left-pad"),
        ("me/x", {"package.json": {"name": "me", "exports": {"./x": "./lib/x.ts"}}}, "lib/x.ts"),
        ("dep/x", {"package.json": {"dependencies": {"dep": "file:lib"}}}, "lib/x.ts"),
        ("$lib/x", {"package.json": {"devDependencies": {"@sveltejs/kit": "2"}}}, "src/lib/x"),
        ("../lib", {"lib/package.json": {"main": "x.js"}}, "lib/x.ts"),
    ],
)
def test_configs(project, specifier, configs, wanted):
    assert imported(project, specifier, {"lib/x.ts": "", **configs})[0] == wanted


@pytest.mark.parametrize(
    ("root", "is_member"),
    [
        ({"package.json": {"workspaces": ["packages/*"]}}, True),
        ({"package.json": {"workspaces": {"packages": ["./packages/**"]}}}, True),
        (
            {"pnpm-workspace.yaml": "#\npackages:\n  - 'a/*'\n\n  - packages/* # x\nb:\n  c: 1\n"},
            True,
        ),
        ({"pnpm-workspace.yaml": 'packages: ["packages/*", apps]\n'}, True),
        ({"pnpm-workspace.yaml": "packages:\n- packages/*\n- '!**/lib'\n"}, False),
        ({"pnpm-workspace.yaml": "packages:\n  - apps\nother:\n  - packages/*\n"}, False),
        ({"package.json": {"workspaces": ["packages/*"], "dependencies": {"@a/lib": "npm:other@1"}}}, False),
        ({"package.json": {}}, False),
    ],
)
def test_workspaces(project, root, is_member):
    files = {**root, "packages/lib/package.json": {"name": "@a/lib"}, "packages/lib/index.js": ""}
    assert imported(project, "@a/lib", files)[0] == (
        "packages/lib/index.js" if is_member else "ext:js:@a/lib"
    )


@pytest.mark.parametrize(
    ("specifier", "package", "config", "wanted"),
    [
        ("p", {"main": "dist/index.js"}, options(outDir="dist", rootDir="src"), "p/src/index.ts"),
        ("p", {"types": "out/index.d.ts"}, {"include": ["src"], **options(outDir="out")}, "p/src/index.ts"),
        ("p", {"main": "dist/index.js", "source": "src/index.ts"}, {}, "p/src/index.ts"),
        ("p", {"main": "dist/index.js"}, {}, "p/dist/index.js"),
        ("p", {"exports": {"require": "./old.cjs", "import": "./src/index.ts"}}, {}, "p/src/index.ts"),
        ("p", {"exports": {"import": "./dist/a.js", "source": "./src/index.ts"}}, {}, "p/src/index.ts"),
        (
            "p/index",
            {"exports": {"./*": "./dist/*.js"}},
            options(outDir="dist", rootDir="src"),
            "p/src/index.ts",
        ),
        ("p/index", {"exports": {"./*": "./src/*.ts", "./index": None}}, {}, "p/index"),
        ("p/src", {}, {}, "p/src/index.ts"),
    ],
)
def test_entry_points(project, specifier, package, config, wanted):
    files = {
        "package.json": {"workspaces": ["p"]},
        "p/package.json": {"name": "p", **package},
        "p/tsconfig.json": config,
        "p/src/index.ts": "",
        "p/old.cjs": "",
    }
    assert imported(project, specifier, files)[0] == wanted


def test_a_workspace_sample(project):
    project.copy("ts-workspace")
    assert project.problems == {}
    assert project.targets("apps/web/src/main.ts::checkout", "calls") == {
        "packages/cart/src/cart.ts::openCart",
        "packages/cart/src/cart.ts::Cart.add",
        "packages/cart/src/cart.ts::Cart.total",
        "apps/web/src/money/format.ts::format",
    }
    assert project.targets("apps/web/src/Basket.vue::pay", "calls") == {"apps/web/src/main.ts::checkout"}


def test_conditions_and_ranges_choose_as_the_tools_do(project):
    def package(name, **fields):
        return {f"packages/{name}/package.json": json.dumps({"name": name, **fields})}

    def app(name, options, **fields):
        code = "import 'dual'; import 'typed/part'; import 'old'"
        config = json.dumps({"compilerOptions": options})
        files = {f"packages/{name}/{each}": code for each in ("use.ts", "run.mjs")}
        return package(name, **fields) | files | {f"packages/{name}/tsconfig.json": config}

    exports = {
        "module-sync": "./sync.js",
        "node": {"import": "./es.js", "require": "./common.js"},
        "default": "./web.js",
    }
    project.write(
        {"pnpm-workspace.yaml": "packages:\n  - packages/*\n"}
        | package("dual", exports=exports)
        | {f"packages/dual/{name}.js": "" for name in ("sync", "es", "common", "web")}
        | package("typed", typesVersions={"<4": {"*": ["old/*"]}, ">=4": {"*": ["types/*"]}})
        | {"packages/typed/part.js": "", "packages/typed/types/part.d.ts": "", "packages/old/index.js": ""}
        | package("old", version="2.1.0")
        | app("web", {"moduleResolution": "Bundler"}, dependencies={"old": "^1.0.0"})
        | app("common", {"module": "nodenext"}, dependencies={"old": ">= 2.0 <3"})
        | app("es", {"module": "nodenext"}, type="module", dependencies={"old": "latest"})
    )
    for name in ("web", "common", "es"):
        old = "ext:js:old" if name == "web" else "packages/old/index.js"
        wanted = {f"packages/dual/{name}.js", "packages/typed/types/part.d.ts", old}
        assert project.targets(f"packages/{name}/use.ts", "imports") == wanted
    assert project.targets("packages/es/run.mjs") > {"packages/dual/sync.js", "packages/typed/part.js"}
    project.edit("packages/old/package.json", "2.1.0", "1.1.0")
    assert "packages/old/index.js" in project.targets("packages/web/use.ts")


def test_a_dynamic_import_is_a_require_only_where_the_compiler_makes_it_one(project):
    code = "async function f() { (await import('dual')).run() }\nlet t: typeof import('dual')"
    manifest = {"name": "dual", "exports": {"import": "./es.ts", "require": "./common.ts"}}
    project.write(
        {"pnpm-workspace.yaml": "packages:\n  - packages/*\n"}
        | {"packages/dual/package.json": json.dumps(manifest)}
        | {f"packages/dual/{name}.ts": "export function run() {}" for name in ("es", "common")}
        | {
            f"{module}/tsconfig.json": json.dumps({"compilerOptions": {"module": module}})
            for module in ("nodenext", "commonjs")
        }
        | dict.fromkeys(("nodenext/a.ts", "nodenext/b.cts", "commonjs/a.ts"), code)
    )
    for path, loaded in (("nodenext/a.ts", "es"), ("nodenext/b.cts", "es"), ("commonjs/a.ts", "common")):
        assert project.targets(path, "dynamic_import") == {f"packages/dual/{loaded}.ts"}
        assert project.targets(f"{path}::f", "calls") == {f"packages/dual/{loaded}.ts::run"}
        assert project.targets(path, "imports") == {"packages/dual/common.ts"}


def test_a_suffix_from_the_settings_is_a_script_like_any(project):
    project.write("""
        #- graphify.toml
        extensions = { ".es6" = "javascript" }
        #- a.es6
        import { f } from './b'; import { g } from './c/index.es6'; f(); g()
        #- b.es6
        export function f() {}
        #- c/index.es6
        export function g() {}
    """)
    assert project.targets("a.es6", "calls") == {"b.es6::f", "c/index.es6::g"}


def test_an_index_with_long_lines_is_no_bundle_and_a_name_can_make_one(project):
    names = ", ".join(f"f as name{n}" for n in range(200))
    project.write(
        {
            "index.ts": f"export {{ {names} }} from './f';\n",
            "f.ts": "export function f() {}",
            "use.ts": "import { name7 } from './index'; import './lib.min.js'; name7()",
            "lib.min.js": "function a(){}\n",
        }
    )
    assert project.targets("use.ts", "calls") == {"f.ts::f"}
    assert project.problems.keys() == {"lib.min.js"}


def test_typeof_refers_to_the_member_at_the_end_of_a_path(project):
    project.write("""
        #- env.ts
        export interface Env { DB: string }
        export interface Context { env: Env }
        export const shared: Context = null
        #- use.ts
        import { type Context, shared } from './env'
        export function local(c: Context) { let db: typeof c.env.DB }
        export function result(c: Context): typeof c.env.DB { return null }
        export function later(c: Context, db: typeof c.env.DB) {}
        export function cast(c: Context) { return null as Array<typeof c.env.DB> }
        export type Top = typeof shared.env.DB
    """)
    users = {source for source, target in project.edges("references") if target == "env.ts::Env.DB"}
    assert users == {f"use.ts::{name}" for name in ("local", "result", "later", "cast", "Top")}
