"""Which `require` is the module system's."""

import pytest

LOAD = "var a = require('./a'); require('./gone');"


@pytest.mark.parametrize("name", ["m.js", "m.ts"])
@pytest.mark.parametrize(
    "code",
    [
        "LOAD",
        "import { createRequire } from 'module'; const require = createRequire(import.meta.url); LOAD",
        "function f() { const require = module.createRequire(base); LOAD }",
        "define(function (require) { LOAD })",
        "define(['require'], (require) => { LOAD })",
        "define(require => { LOAD })",
        "function factory(require) { LOAD }\ndefine('m', factory)",
        "(function (factory) { factory(require, exports) })(function (require, exports) { LOAD })",
        "(function (require) { LOAD })(require)",
        "function other(require) {}\nLOAD",
    ],
)
def test_the_module_systems_require_imports(project, name, code):
    project.write({"a.js": "", name: code.replace("LOAD", LOAD)})
    assert {"a.js", "gone"} <= project.targets(name, "imports")


@pytest.mark.parametrize("name", ["m.js", "m.ts"])
@pytest.mark.parametrize(
    "code",
    [
        "(function (modules) {})({ 1: [function (require, module, exports) { LOAD }, {}] })",
        "function run(require) { LOAD }",
        "loaders.forEach(require => { LOAD })",
        "function run({ require }) { LOAD }",
        "function run() { const require = registry.get; LOAD }",
        "const { require } = registry; LOAD",
        "(function (require) { LOAD })(load)",
    ],
)
def test_a_local_require_imports_nothing(project, name, code):
    project.write({"a.js": "", name: code.replace("LOAD", LOAD)})
    assert not project.edges("imports")
    assert "gone" not in project.nodes


def test_what_a_local_require_gives_is_a_variable(project):
    project.write({"m.js": "const require = make(); const a = require('./a'); exports.b = require('./b')"})
    assert {"m.js::a", "m.js::b"} <= project.nodes.keys()
