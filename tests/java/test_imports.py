import pytest


def tool(package):
    return f"package {package}; public class Tool {{ public static void run() {{}} }}"


def use(imports, code="Tool.run();"):
    return f"package p; {imports} class Use {{ void f() {{ {code} }} }}"


def calls(project, path="p/Use.java"):
    return project.targets(f"{path}::Use.f()", "calls")


def test_a_single_import_beats_the_package_which_beats_a_wildcard(project):
    project.write({"q/Tool.java": tool("q"), "r/Tool.java": tool("r"), "p/Use.java": use("import q.*;")})
    assert calls(project) == {"q/Tool.java::Tool.run()"}
    assert project.targets("p/Use.java", "imports") == {"q/Tool.java"}
    project.write({"p/Tool.java": tool("p")})
    assert calls(project) == {"p/Tool.java::Tool.run()"}
    project.edit("p/Use.java", "import q.*;", "import r.Tool;")
    assert calls(project) == {"r/Tool.java::Tool.run()"}
    assert project.targets("p/Use.java", "imports_from") == {"r/Tool.java::Tool"}
    project.edit("p/Use.java", "r.Tool", "far.Tool")
    assert calls(project) == {"ext:java:far.Tool.run"}


@pytest.mark.parametrize(
    ("imports", "code"),
    [
        ("import static q.Tool.run;", "run();"),
        ("import static q.Tool.*;", "run();"),
        ("import static q.Tool.*; import static far.Other.*;", "run();"),
        ("", "q.Tool.run();"),
    ],
)
def test_static_imports_and_qualified_names(project, imports, code):
    project.write({"q/Tool.java": tool("q"), "p/Use.java": use(imports, code)})
    assert calls(project) == {"q/Tool.java::Tool.run()"}


def test_names_do_not_bind_across_packages_or_languages(project):
    project.write(
        {"q/Tool.java": tool("q"), "p/Tool.py": "class Tool:\n def run(): ...", "p/Use.java": use("")}
    )
    assert [project.nodes[target]["kind"] for target in calls(project)] == ["placeholder"]


def test_the_nearest_source_root_wins(project):
    project.write({f"{module}/src/main/java/p/Tool.java": tool("p") for module in "ab"})
    project.write({f"{module}/src/test/java/p/Use.java": use("") for module in "bc"})
    assert calls(project, "b/src/test/java/p/Use.java") == {"b/src/main/java/p/Tool.java::Tool.run()"}
    assert calls(project, "c/src/test/java/p/Use.java") == set()


@pytest.mark.parametrize("has_sibling", [True, False])
def test_a_deleted_class_leaves_a_placeholder(project, has_sibling):
    files = {"s/o/app/q/Tool.java": tool("o.app.q"), "s/o/app/q/Kept.java": "package o.app.q; class Kept {}"}
    project.write(
        files | {"s/o/app/p/Use.java": "package o.app.p; import o.app.q.Tool; class Use { Tool t; }"}
    )
    if not has_sibling:
        project.write({"s/o/app/Main.java": "package o.app; class Main {}"})
        project.delete("s/o/app/q/Kept.java")
    project.delete("s/o/app/q/Tool.java")
    assert project.targets("s/o/app/p/Use.java", "imports_from") == {"s/o/app/q/Tool.java::Tool"}
    assert project.nodes["s/o/app/q/Tool.java::Tool"]["kind"] == "placeholder"


def test_only_those_who_asked_are_relinked(project):
    users = {
        f"{package}/U{n}.java": f"package {package}; import q.*; class U{n} extends Tool {{ {{ run(); }} }}"
        for package in "pq"
        for n in range(3)
    }
    project.write(users | {"q/Tool.java": tool("q")})
    steps = [
        project.edit("q/Tool.java", "run() {}", "run() { new Object() { void g() {} }; }"),
        project.edit("q/Tool.java", "public static", "int n; void unused() {} class In {} public static"),
        project.edit("q/Tool.java", "package q;", "package q;\n\nimport java.util.List;"),
        project.write({"q/Unused.java": "package q; public class Unused {}"}),
    ]
    assert [(step.parsed, step.relinked) for step in steps] == [(1, 1)] * 4
    assert project.edit("q/Tool.java", "void unused()", "void run(int n)").relinked == 7


def test_a_field_and_a_nested_class_of_one_name(project):
    project.write("""
        #- p/Server.java
        package p;
        public class Server {
            public static Proxy Proxy = new Proxy();
            public static class Proxy { public void start() {} public void stop() {} }
        }
        #- q/Use.java
        package q;
        import static p.Server.*;
        class Use {
            void typed(Proxy proxy) { proxy.start(); }
            void field() { Proxy.stop(); }
        }
    """)
    assert project.targets("q/Use.java::Use.typed(Proxy)", "calls") == {
        "p/Server.java::Server.Proxy#2.start()"
    }
    assert project.targets("q/Use.java::Use.field()", "calls") == {"p/Server.java::Server.Proxy#2.stop()"}
    assert "placeholder" not in {node["kind"] for node in project.nodes.values()}
    project.edit("p/Server.java", "public static Proxy Proxy = new Proxy();", "")
    assert project.targets("q/Use.java::Use.typed(Proxy)", "calls") == {"p/Server.java::Server.Proxy.start()"}
