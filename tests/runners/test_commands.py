"""`affected --runner`, tried against the real runners. One that is not installed is skipped.

Every test in these projects fails with the message `ran:NAME`, which shows that it was run.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphify.query.selection import commands

HOSTILE = ("a b", "it's", "$(touch x)", "-dash", "[id]", "line\nbreak", "é", "\x1b[2J")


def needs(program):
    if not (found := shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    return Path(found)


def shell(project, script, folder=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": project.root / folder, "env": {**os.environ, "PATH": path, "NO_COLOR": "1"}}
    return subprocess.run("sh", input=script, capture_output=True, text=True, timeout=600, **options)


def ran(project, runner, *arguments, folder=""):
    """Pipes the commands to a shell, which must fail. Returns the names of the tests that it ran."""
    script = project.run("affected", *arguments, "--runner", runner, cwd=project.root / folder).stdout
    assert script.replace("\n", "").isprintable()
    done = shell(project, script, folder)
    names = set(re.findall(r"ran:(\w+)", done.stdout + done.stderr))
    assert done.returncode != 0 and names, (script, done.stdout, done.stderr)
    return names


def lines(project, runner, *arguments):
    return [each["shell"] for each in project.json("affected", *arguments, "--runner", runner)["commands"]]


def python_test(name, module="lib"):
    return f"import {module}\ndef test_it(): {module}.core(); raise Exception('ran' + ':{name}')\n"


def test_pytest_in_two_projects_from_any_folder(repo):
    files = {"a/pytest.ini": "", "a/lib.py": "", "a/tests/test_a.py": python_test("a")}
    files |= {"b/pyproject.toml": "", "b/own.py": "", "b/test_b.py": "import own\ndef test_b(): print('b')"}
    repo.commit(
        files | {"a/tests/test_apart.py": python_test("apart", "other"), "a/other.py": "def core(): ..."}
    )
    assert repo.run("affected", "--since", "HEAD", "--runner", "pytest").stdout == ""
    repo.put({"a/lib.py": "def core(): ...", "b/own.py": "x = 1"})
    # The last command passes, and the script still fails.
    assert ran(repo, "pytest", "--since", "HEAD", folder="a/tests") == {"a"}
    assert lines(repo, "pytest", "--since", "HEAD") == [
        "(cd ./a && python -m pytest tests/test_a.py)",
        "(cd ./b && python -m pytest test_b.py)",
    ]
    repo.put({"a/tests/test_a.py": "import lib\ndef test_it(): lib.core()"})
    assert shell(repo, repo.run("affected", "--since", "HEAD", "--runner", "pytest").stdout).returncode == 0


def test_pytest_with_hostile_names_and_single_tests(project):
    apart = "import other\ndef test_apart(): raise Exception('ran' + ':apart')\n"
    files = {f"{name}/test_{at}.py": python_test(at) for at, name in enumerate(HOSTILE)}
    files |= {"[id]/test_apart.py": apart, "test_some.py": python_test("some") + apart}
    project.write({"lib.py": "def core(): ...", "other.py": "", **files})
    assert ran(project, "pytest", "core", "--narrow") == {"some", *map(str, range(len(HOSTILE)))}
    assert not (project.root / "x").exists()


def test_a_long_command_is_split(project):
    names = [f"{'d' * 200}/{'e' * 200}/test_{number}.py" for number in range(100)]
    project.write({"lib.py": "", **dict.fromkeys(names, "import lib")})
    found = project.json("affected", "lib.py", "--runner", "pytest")["commands"]
    assert sorted(word for each in found for word in each["arguments"][3:]) == sorted(names)
    assert max(len(each["shell"]) for each in found) <= commands._MAX_LENGTH < len("".join(names))


def test_tests_of_another_runner_are_named(project):
    project.write({"a.py": "", "test_a.py": "import a", "b.js": "", "b.test.js": "require('./b')"})
    done = project.run("affected", "a.py", "b.js", "--runner", "pytest")
    assert done.stdout == "python -m pytest test_a.py\n"
    assert "pytest cannot run" in done.stderr and "b.test.js" in done.stderr
    found = project.json("affected", "a.py", "b.js", "--runner", "jest")
    assert (len(found["tests"]), found["not_run"]) == (2, ["test_a.py"])
    assert "invalid choice" in project.run("affected", "a.py", "--runner", "prove", status=2).stderr


DJANGO = """
    #- site/manage.py
    import sys
    from django.conf import settings
    from django.core.management import execute_from_command_line
    settings.configure()
    execute_from_command_line(sys.argv)
    #- site/shop/__init__.py
    #- site/shop/other.py
    #- site/shop/lib.py
    def core(): ...
    #- site/shop/testcart.py
    from django.test import SimpleTestCase
    from shop import lib
    class Cart(SimpleTestCase):
        def test_a(self): lib.core(); self.fail('ran' + ':a')
        def test_b(self): self.fail('ran' + ':b')
    #- site/shop/tests.py
    import unittest
    from shop import other
    class Apart(unittest.TestCase):
        def test_it(self): self.fail('ran' + ':apart')
    #- site/shop/test_for_pytest.py
    from shop import lib
    def test_it(): lib.core()
"""


def test_django_s_labels(project):
    project.write(DJANGO)
    found = project.json("affected", "core", "--narrow", "--runner", "django")
    assert [each["arguments"] for each in found["commands"]] == [
        ["python", "manage.py", "test", "shop.testcart.Cart.test_a"]
    ]
    assert found["not_run"] == ["site/shop/test_for_pytest.py::test_it"]


def test_django(repo):
    pytest.importorskip("django")
    repo.write(DJANGO)
    assert ran(repo, "django", "core") == {"a", "b"}
    assert ran(repo, "django", "core", "--narrow", folder="site/shop") == {"a"}


@pytest.mark.parametrize(
    ("runner", "script", "settings"),
    [
        ("node", "READY=1 node --require ./before.cjs --test", {}),
        (
            "jest",
            "READY=1 jest -c c/j.json",
            {"c/j.json": '{"rootDir": "..", "setupFiles": ["./before.cjs"]}'},
        ),
        (
            "vitest",
            "cross-env READY=1 vitest --globals",
            {"vite.config.mjs": "export default { test: { setupFiles: './before.cjs' } }"},
        ),
        ("mocha", "READY=1 mocha -r ./before.cjs --watch '**/*.test.js'", {}),
        (
            "mocha",
            "READY=1 mocha",
            {".mocharc.yml": "spec: ./**/*.test.js\nfile: before.cjs\nparallel: true"},
        ),
    ],
)
def test_script_runners(project, runner, script, settings):
    program = needs(runner)
    start = "const { it } = require('node:test')\n" * (runner == "node")

    def test(name, imported=""):
        failure = f"throw Error('ran' + ':{name}' + globalThis.ready)"
        return f"{start}{imported}\nit('t', () => {{ {failure} }})"

    files = {f"{name}/a.test.js": test(at, "require('../lib.js')") for at, name in enumerate(HOSTILE)}
    files |= {
        "a.test.js": test("top", "require('./lib.js')"),
        "data.test.js": test("apart", "require('./other.js')"),
        "other.js": "",
        "lib.js": "",
    }
    files |= {
        "[id]/data.test.js": test("apart", "require('../other.js')"),
        "before.cjs": "globalThis.ready = process.env.READY && ''",
    }
    files |= {"package.json": json.dumps({"scripts": {"test": script}}), **settings}
    project.write({".gitignore": "node_modules", **{f"web/{path}": text for path, text in files.items()}})
    if runner != "node":
        modules = next(each for each in program.resolve().parents if each.name == "node_modules")
        (project.root / "node_modules").symlink_to(modules)
    # The globs of Jest and Vitest match no line break.
    expected = [at for at, name in enumerate(HOSTILE) if "\n" not in name or runner in ("node", "mocha")]
    assert ran(project, runner, "web/lib.js") == {"top", *map(str, expected)}


def test_each_script_test_goes_to_its_own_runner(project):
    project.write("""
        #- lib.js
        #- a/package.json
        {"scripts": {"test": "react-scripts test"}}
        #- a/x.test.js
        require('../lib')
        #- b/package.json
        {"devDependencies": {"vitest": "1"}}
        #- b/x.test.js
        require('../lib')
    """)
    assert lines(project, "jest", "lib.js") == [
        "(cd ./a && CI=true npx --no-install react-scripts test --runTestsByPath x.test.js)"
    ]
    assert lines(project, "vitest", "lib.js") == ["(cd ./b && npx --no-install vitest run x.test.js)"]
    assert lines(project, "mocha", "lib.js") == []


def go_test(package, name, body="lib.Core()", imported='import "x/lib"'):
    function = f'func Test{name}(t *testing.T) {{ {body}; t.Fatal("ran" + ":{name}") }}'
    return f'package {package}\nimport "testing"\n{imported}\n{function}\n'


def test_go(repo):
    needs("go")
    repo.write(
        {
            "x/go.mod": "module x\ngo 1.18",
            "x/lib/lib.go": "package lib\nfunc Core() {}",
            "x/top_test.go": go_test("x", "Top"),
            "x/a/a_test.go": go_test("a", "A"),
            "x/a/more_test.go": go_test("a", "AMore", "", ""),
            "x/a/tagged_test.go": "//go:build slow\n\n" + go_test("a", "Tagged"),
            "x/apart/a_test.go": go_test("apart", "Apart", "Own()", ""),
            "x/apart/own.go": "package apart\nfunc Own() {}",
            "y/go.mod": "module y\ngo 1.18\nrequire x v0.0.0\nreplace x => ../x",
            "y/b/b_test.go": go_test("b", "B"),
        }
    )
    assert ran(repo, "go", "Core", folder="x/apart") == {"Top", "A", "AMore", "B"}
    assert ran(repo, "go", "Core", "--narrow") == {"Top", "A", "B"}
    assert repo.json("affected", "Core", "--runner", "go")["not_run"] == ["x/a/tagged_test.go"]


def rust_test(name, body=""):
    return f'#[cfg(test)] mod tests {{ #[test] fn it() {{ {body}; panic!("ran:{{}}", "{name}") }} }}\n'


def test_cargo(repo):
    needs("cargo")
    manifest = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    repo.write(
        {
            ".gitignore": "target\nCargo.lock",
            "Cargo.toml": '[workspace]\nmembers = ["one", "two"]\nresolver = "2"',
            "one/Cargo.toml": manifest.format("one"),
            "one/src/lib.rs": 'pub mod a; pub mod data;\n#[path = "odd.rs"] mod b;',
            "one/src/a.rs": '/// ```\n/// panic!("ran:{}", "doc")\n/// ```\npub fn core() {}\n'
            + rust_test("a"),
            "one/src/odd.rs": rust_test("b", "crate::a::core()"),
            "one/src/data.rs": "pub fn other() {}\n" + rust_test("apart"),
            "one/tests/whole/main.rs": rust_test("whole", "one::a::core()"),
            "one/tests/apart.rs": rust_test("apart", "one::data::other()"),
            "two/Cargo.toml": manifest.format("two") + '[dependencies]\none = { path = "../one" }',
            "two/src/main.rs": "fn main() {}\n" + rust_test("two", "one::a::core()"),
        }
    )
    expected = {"a", "b", "doc", "whole", "two"}
    assert ran(repo, "cargo", "core", folder="two/src") == expected
    assert ran(repo, "cargo", "core", "--narrow") == expected


def test_cargo_turns_on_the_features_that_gate_a_test(repo):
    needs("cargo")
    repo.write(
        {
            ".gitignore": "target\nCargo.lock",
            "Cargo.toml": '[package]\nname = "x"\nversion = "0.1.0"\nedition = "2021"\n'
            "[features]\nouter = []\ninner = []\nown = []\noff = []",
            "src/lib.rs": 'pub mod a;\n#[cfg(all(feature = "outer", not(feature = "off")))]\npub mod b;',
            "src/a.rs": "pub fn core() {}\n" + rust_test("a"),
            "src/b.rs": '#[cfg(any(feature = "inner", feature = "off"))]\n/// More.\nmod c;',
            "src/b/c.rs": '#![cfg(feature = "own")]\n' + rust_test("c", "crate::a::core()"),
        }
    )
    assert ran(repo, "cargo", "core") == {"a", "c"}


def java_test(name, body="new Lib().core()", around="{}"):
    method = f'@org.junit.jupiter.api.Test void it() {{ {body}; throw new Error("ran" + ":{name}"); }}'
    return f"package shop; class {name} {{ {around.format(method)} }}"


JAVA = {
    ".gitignore": "target\nbuild\n.gradle",
    "one/src/main/java/shop/Lib.java": "package shop; public class Lib { public void core() {} }",
    "one/src/test/java/shop/LibTest.java": java_test("LibTest"),
    "one/src/test/java/shop/OtherLibTest.java": java_test("OtherLibTest", "new Other()"),
    "one/src/main/java/shop/Other.java": "package shop; public class Other {}",
    "two/src/test/java/shop/CartShould.java": java_test("CartShould"),
    "two/src/test/java/shop/OrderIT.java": java_test("OrderIT"),
    "two/src/test/java/shop/Outer.java": java_test(
        "Outer", around="@org.junit.jupiter.api.Nested class In {{ {} }}"
    ),
}
MAVEN_CACHE = Path.home() / ".m2/repository"


def needs_download(artifact, version):
    """Maven is run offline, so it must have fetched the artifact before."""
    if not any((MAVEN_CACHE / artifact / version).glob("*.jar")):
        pytest.skip(f"Maven has not downloaded {artifact} {version}")


def pom(name, body):
    identity = f"<groupId>shop</groupId><artifactId>{name}</artifactId><version>1</version>"
    parent = "<parent><groupId>shop</groupId><artifactId>top</artifactId><version>1</version></parent>"
    return f"<project><modelVersion>4.0.0</modelVersion>{parent * (name != 'top')}{identity}{body}</project>"


def dependency(group, name, version):
    inner = f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"
    return f"<dependencies><dependency>{inner}</dependency></dependencies>"


@pytest.mark.long
def test_maven(repo):
    needs("mvn")
    versions = {"compiler": "3.13.0", "resources": "3.3.1", "surefire": "3.5.2"}
    for name, version in versions.items():
        needs_download(f"org/apache/maven/plugins/maven-{name}-plugin", version)
    needs_download("org/junit/jupiter/junit-jupiter-engine", "5.11.4")
    # Maven 3.8 would add an old version of this to each plug-in.
    needs_download("org/codehaus/plexus/plexus-utils", "3.5.1")
    utilities = dependency("org.codehaus.plexus", "plexus-utils", "3.5.1")
    plugins = "".join(
        f"<plugin><artifactId>maven-{n}-plugin</artifactId><version>{v}</version>{utilities}</plugin>"
        for n, v in versions.items()
    )
    junit = dependency("org.junit.jupiter", "junit-jupiter-api", "5.11.4")
    top = f"<packaging>pom</packaging><modules><module>one</module><module>two</module></modules>{junit}"
    top += "<properties><maven.compiler.release>11</maven.compiler.release></properties>"
    top += f"<build><plugins>{plugins}</plugins></build>"
    poms = {
        "pom.xml": pom("top", top),
        "one/pom.xml": pom("one", ""),
        "two/pom.xml": pom("two", dependency("shop", "one", 1)),
    }
    repo.write(JAVA | poms | {".mvn/maven.config": "--offline"})
    # Maven builds no module that needs one whose tests have failed.
    assert ran(repo, "maven", "core", folder="two") == {"LibTest"}
    repo.delete("one/src/test/java/shop/LibTest.java")
    assert ran(repo, "maven", "core") == {"CartShould", "OrderIT", "Outer"}


def test_maven_leaves_integration_tests_to_failsafe(project):
    failsafe = (
        "<build><plugins><plugin><artifactId>maven-failsafe-plugin</artifactId></plugin></plugins></build>"
    )
    project.write(JAVA | {"two/pom.xml": pom("top", failsafe), "two/mvnw": ""})
    assert lines(project, "maven", "OrderIT", "CartShould") == [
        "(cd ./two && ./mvnw verify -Dtest=shop.CartShould -Dit.test=shop.OrderIT)"
    ]


@pytest.mark.long
def test_gradle(repo):
    needs("gradle")
    jars = [
        Path("/usr/share/java") / f"{name}.jar"
        for name in (
            "opentest4j",
            "opentest4j-reporting-events",
            "opentest4j-reporting-schema",
            "apiguardian-api",
        )
    ]
    jars += [
        jars[0].with_name(f"junit-{name}.jar")
        for name in (
            "jupiter-api",
            "jupiter-engine",
            "platform-commons",
            "platform-engine",
            "platform-launcher",
        )
    ]
    if not jars[-1].exists():
        pytest.skip("the system has no JUnit 5")
    build = f"""
        subprojects {{
            apply plugin: 'java'
            dependencies {{ testImplementation files({", ".join(repr(str(jar)) for jar in jars)}) }}
            test {{ useJUnitPlatform(); testLogging.exceptionFormat = 'full' }}
        }}
        project(':second') {{ dependencies {{ implementation project(':one') }} }}
    """
    settings = "include 'one', 'second'\nproject(':second').projectDir = file('two')"
    repo.write(
        JAVA
        | {"build.gradle": build, "settings.gradle": settings, "gradle.properties": "org.gradle.daemon=false"}
    )
    assert ran(repo, "gradle", "core", folder="one") == {"LibTest", "CartShould", "OrderIT", "Outer"}


DOTNET = """
    #- Lib/Lib.csproj
    <Project Sdk="Microsoft.NET.Sdk" />
    #- Lib/Purse.cs
    namespace Shop; public class Purse {}
    #- Lib/Till.cs
    namespace Shop; public class Till {}
    #- Lib/PurseSpec.cs
    namespace Shop; class PurseSpec : Purse {}
    #- T/T.csproj
    <Project Sdk="MSTest.Sdk">
    <ItemGroup><ProjectReference Include="../Lib/Lib.csproj" /></ItemGroup></Project>
    #- T/Holds.cs
    namespace Shop.T; class Holds { [TestMethod] public void A() => new Purse(); }
    #- T/Opens.cs
    namespace Shop.T; class Opens { [TestMethod] public void A() => new Purse(); }
    #- T/OpensNot.cs
    namespace Shop.T; class OpensNot { [TestMethod] public void A() => new Till(); }
"""


def test_dotnet_s_filters(project):
    project.write(DOTNET)
    found = project.json("affected", "Purse", "--runner", "dotnet")
    names = ("Holds", "Opens.", "Opens+", "Opens\\(", "Opens<", "Opens`")
    conditions = "|".join(f"FullyQualifiedName~Shop.T.{name}" for name in names)
    assert [each["arguments"] for each in found["commands"]] == [
        ["dotnet", "test", "T/T.csproj", "--filter", conditions]
    ]
    assert found["not_run"] == ["Lib/PurseSpec.cs"]
    project.write({"global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}'})
    assert lines(project, "dotnet", "T/T.csproj") == ["dotnet test --project T/T.csproj"]
