"""What an update redoes, and what becomes of references to things that come and go."""

from graphify.model.links import Fault


def counts(step):
    return step.parsed, step.relinked


def test_placeholders_live_as_long_as_their_referrers(project):
    project.write("""
        #- src/a.ts
        import { help } from './staticHelper'
        export const load = () => import('./queue.js')
        #- src/other.ts
        export const x = 1
    """)
    project.edit("src/other.ts", "1", "2")
    assert project.nodes["src/queue.js"]["kind"] == project.nodes["src/staticHelper"]["kind"] == "placeholder"
    assert project.targets("src/a.ts", "dynamic_import") == {"src/queue.js"}
    assert project.targets("src/a.ts", "imports") == {"src/staticHelper"}

    assert project.write({"src/queue.ts": "export {}"}).parsed == 1
    assert project.targets("src/a.ts", "dynamic_import") == {"src/queue.ts"}
    assert "src/queue.js" not in project.nodes

    assert project.delete("src/queue.ts").parsed == 0
    assert project.nodes["src/queue.js"]["kind"] == "placeholder"
    assert project.edit("src/a.ts", "import('./queue.js')", "1").parsed == 1
    assert "src/queue.js" not in project.nodes


def test_a_file_shadows_a_folder(project):
    project.write({"x/index.ts": "export function f() {}", "use.ts": "import { f } from './x'; f()"})
    assert counts(project.write({"x.ts": "export function f() { }"})) == (1, 2)
    assert project.targets("use.ts", "calls") == {"x.ts::f"}
    project.delete("x.ts")
    assert project.targets("use.ts", "calls") == {"x/index.ts::f"}


def test_a_chain_is_repointed_and_then_closed(project):
    project.write("""
        #- one.ts
        export function f() {}
        #- two.ts
        export const f = () => {}
        #- middle.ts
        export { f } from './one'
        #- index.ts
        export * from './middle'
        #- use.ts
        import { f } from './index'
        f()
    """)
    project.edit("middle.ts", "./one", "./two")
    assert project.targets("use.ts", "calls") == {"two.ts::f"}
    project.edit("middle.ts", "./two", "./index")
    assert project.targets("use.ts", "calls") == set()
    project.edit("middle.ts", "{ f }", "*")
    assert project.targets("use.ts", "calls") == {"index.ts::f"}
    assert project.nodes["index.ts::f"]["kind"] == "placeholder"


def test_edits_that_leave_the_interface_alone_relink_one_file(project):
    users = {f"u{n}.ts": f"import {{ make }} from './index'; make({n}).run()" for n in range(20)}
    hub = "export class A { run() { return 1 } }\nexport function make(n) { const a = new A(); return a }\n"
    project.write({"hub.ts": hub, "index.ts": "export * from './hub'", **users})
    assert counts(project.edit("hub.ts", "return 1", "return new A()")) == (1, 1)
    assert counts(project.edit("hub.ts", "const a", "log(() => n); const b = {}; const a")) == (1, 1)
    assert counts(project.edit("hub.ts", "export class", "export function unused() {}\n\nexport class")) == (
        1,
        1,
    )
    assert counts(project.edit("hub.ts", "run()", "spare() {}; run()")) == (1, 1)


def test_types_change_two_files_away(project):
    project.write("""
        #- far.ts
        export class A { run() {} }
        export class B { run() {} }
        export class Base extends A { field: A; result(): A {} }
        #- near.ts
        import { Base } from './far'
        export class Near extends Base {}
        #- use.ts
        import { Near } from './near'
        function inherited(n: Near) { n.run() }
        function field(n: Near) { n.field.run() }
        function result(n: Near) { n.result().run() }
    """)
    for user, old in ("inherited", "extends A"), ("field", "field: A"), ("result", "(): A"):
        assert "far.ts::A.run" in project.targets(f"use.ts::{user}", "calls")
        assert project.edit("far.ts", old, old.replace("A", "B")).parsed == 1
        assert project.targets(f"use.ts::{user}", "calls") - {"far.ts::Base.result"} == {"far.ts::B.run"}


def test_a_base_config_arrives_and_changes(project):
    project.write(
        {"tsconfig.json": '{"extends": "./any.json"}', "a/x.ts": "", "b/x.ts": "", "use.ts": "import 'x'"}
    )
    project.write({"any.json": '{"compilerOptions": {"baseUrl": "a", "strict": true}}'})
    assert project.targets("use.ts", "imports") == {"a/x.ts"}
    project.edit("any.json", '"a"', '"b"')
    assert project.targets("use.ts", "imports") == {"b/x.ts"}
    assert project.edit("any.json", "true", "false").relinked == 0


def test_a_package_changes(project):
    project.write("""
        #- package.json
        {"workspaces": ["p"]}
        #- p/package.json
        {"name": "p", "version": "1", "main": "a.js"}
        #- p/a.js
        #- p/b.js
        #- use.js
        require('p')
    """)
    assert project.edit("p/package.json", '"1"', '"2"').relinked == 0
    project.edit("p/package.json", "a.js", "b.js")
    assert project.targets("use.js", "imports") == {"p/b.js"}
    project.edit("p/package.json", '"p"', '"q"')
    assert project.targets("use.js", "imports") == {"ext:js:p"}


def test_a_name_that_is_gone(project):
    project.write("""
        #- a.ts
        export function f() {}
        #- index.ts
        export { f } from './a'
        #- use.ts
        import { f } from './index'
        f()
        #- old.js
        exports.f = () => {}
        #- user.js
        require('./old').f()
    """)
    project.edit("a.ts", "f()", "g()")
    project.edit("old.js", ".f", ".g")
    assert project.edges("calls") == {("use.ts", "a.ts::f"), ("user.js", "old.js::f")}
    assert project.nodes["a.ts::f"]["kind"] == project.nodes["old.js::f"]["kind"] == "placeholder"
    assert project.faults("index.ts") == [Fault("missing_import", "f", 1)]
    assert project.faults("use.ts") == project.faults("user.js") == []


def test_no_fault_where_the_name_may_be_there(project):
    modules = {
        "star.ts": "export * from 'react'",
        "lost.ts": "export * from './nowhere'",
        "common.js": "Object.assign(exports, make())",
        "over.ts": "export * from './common.js'",
        "broken.ts": "export const a = 1\nfunction ( {",
        "types.d.ts": "export const a: 1\ndeclare const name: 1",
        "View.vue": "<script setup>export const a = 1</script>",
        "typed.js": "/** @callback name */\nexport {}",
        "data.json": "{}",
    }
    imports = [f"import {{ name as n{number} }} from './{path}'" for number, path in enumerate(modules)]
    imports.append("import text from './closed.ts?raw'")
    imports.append("import { Added } from './star'; import { Added as B } from './closed'")
    project.write({**modules, "closed.ts": "export {}", "use.ts": "\n".join(imports)})
    assert project.faults("use.ts") == [Fault("missing_import", "Added", len(imports))]
    project.write({"more.ts": "export {}\ndeclare module './closed' { interface Added {} }"})
    assert project.faults("use.ts") == []
