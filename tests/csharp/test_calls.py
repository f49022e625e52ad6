import pytest

LIBRARY = """
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
namespace Lib;
public class Item { public void Run() {} public static implicit operator Item(long n) => null; }
public struct Point { public void Run() {} }
public record Pair(Item Left, Point Right);
public class Box<T> { public T Value { get; } public T this[int at] => Value; }
public class Base { public void Hidden(int n) {} }
public class Tool : Base {
    public Tool() {} public Tool(int n) {}
    public void Hidden(object o) {}
    public void F(int n) {} public void F(string s) {} public void F(object o) {}
    public void Log<T>(T one) {} public void Log(params object[] all) {}
    public void Named(int a, int b = 0) {} public void Named(string text) {}
    public void All(List<int> all) {} public void All(List<string> all) {}
    public void Do(Action a) {} public void Do(Func<int> f) {}
    public void Take(Item item) {}
    public bool Try(out Item item) => true;
    public Task<Item> Later() => null;
    public Action Callback;
    void Secret() {}
}
public static class More {
    public static Item Grow(this Item item) => item;
    public static T Same<T>(this T any) => any;
    public static void Run(this Item item) {}
    public static void Secret(this Tool tool) {}
    extension(Point point) { public void Move() {} }
}
"""
RUN = "Item.Run()"
CASES = {
    "tool.F(1)": "Tool.F(int)",
    'tool.F($"{1}")': "Tool.F(string)",
    "tool.F(1.5)": "Tool.F(object)",
    "tool.F(unheard.Of)": "",
    "tool.Log(item)": "Tool.Log(T)",
    "tool.Log(1, 2)": "Tool.Log(object[])",
    "tool.Named(b: 1, a: 2)": "Tool.Named(int,int)",
    "tool.All(new List<string>())": "Tool.All(List<string>)",
    "tool.Do(() => 1)": "Tool.Do(Func<int>)",
    "tool.Do(() => { })": "Tool.Do(Action)",
    "tool.Take(1L)": "Tool.Take(Item)",
    "tool.Take(new())": "Tool.Take(Item) Item",
    "tool.Hidden(1)": "Tool.Hidden(object)",
    "tool.Secret()": "More.Secret(Tool)",
    "tool.Callback()": "",
    "Tool made = new(1)": "Tool Tool.Tool(int)",
    "item.Run()": RUN,
    "item?.Grow()!.Run()": f"More.Grow(Item) {RUN}",
    "More.Grow(item)": "More.Grow(Item)",
    "tool.Grow()": "",
    "point.Value.Move()": "More.Move()",
    "point?.Run()": "Point.Run()",
    "var same = item.Same(); same.Run()": f"More.Same(T) {RUN}",
    "tool.Try(out var got); got.Run()": f"Tool.Try(out_Item) {RUN}",
    "(await tool.Later()).Run()": f"Tool.Later() {RUN}",
    "box.Value.Run(); box[0].Run()": RUN,
    "pair.Left.Run()": RUN,
    "var (left, right) = pair; right.Run()": "Point.Run()",
    "var both = (one: item, 2); both.one.Run()": RUN,
    "foreach (var (key, value) in table) value.Run()": RUN,
    "table.Values.Where(each => true).Select(each => new { each }).First().each.Run()": RUN,
    "var found = from each in table select each.Value.Grow()": "More.Grow(Item)",
    "if (pair is { Left: var left }) left.Run()": RUN,
    "_ = box switch { Item other => other.Grow(), _ => null }": "More.Grow(Item)",
    "Tool made = 1 switch { _ => new(1) }": "Tool Tool.Tool(int)",
    "Item[] all = null; all.Unheard.Run(); all[0].Grow()": "More.Grow(Item)",
    "dynamic any = item; any.Run()": "",
    "Inner().Run(); Item Inner() => null": RUN,
}


def test_calls(project):
    given = "Tool tool, Item item, Point? point, Box<Item> box, Pair pair, Dictionary<int, Item> table"
    methods = "\n".join(f"async void M{at}({given}) {{ {code}; }}" for at, code in enumerate(CASES))
    usings = "using System.Collections.Generic; using System.Linq; using Lib;"
    project.write({"Lib.cs": LIBRARY, "Use.cs": f"{usings} class Use {{\n{methods}\n}}"})
    assert not project.problems
    for line, (code, expected) in enumerate(CASES.items(), 2):
        targets = {target for site in project.calls("Use.cs") if site.line == line for target in site.targets}
        inside = {
            each
            for each in targets
            if each.startswith("Lib.cs") and project.nodes[each]["kind"] != "placeholder"
        }
        assert {each.removeprefix("Lib.cs::").replace(" ", "_") for each in inside} == {*expected.split()}, (
            code
        )


@pytest.mark.parametrize(
    ("code", "target", "kind"),
    [
        ("Gone();", "A.cs::A.Gone", "placeholder"),
        ("new Gone();", "A.csproj::Gone", "placeholder"),
        ("Console.WriteLine();", "ext:csharp:System.Console.WriteLine", "external"),
        ("all.Add(1);", "ext:csharp:System.Collections.Generic.List.Add", "external"),
        ("all.Any();", "ext:csharp:System.Linq.Enumerable.Any", "external"),
        ("Xunit.Assert.True(true);", "ext:csharp:Xunit.Assert.True", "external"),
    ],
)
def test_what_is_not_in_the_project(project, code, target, kind):
    implicit = "<ImplicitUsings>enable</ImplicitUsings>"
    project.write(
        {
            "A.csproj": f"<Project><PropertyGroup>{implicit}</PropertyGroup></Project>",
            "A.cs": f"class A {{ List<int> all; void M() {{ {code} }} }}",
            "Gone.java": "class Gone {}",
        }
    )
    assert project.targets("A.cs::A.M()", "calls") == {target}
    assert project.nodes[target]["kind"] == kind


def test_commands(project):
    project.git("init")
    project.commit("""
        #- Shop.cs
        public class Shop { public void Add(int n) { } }
        #- ShopTests.cs
        using Xunit;
        class ShopTests { [Fact] void Adds() { new Shop().Add(1); } }
        #- OtherTests.cs
        class OtherTests { }
    """)
    assert "ShopTests.Adds()" in project.run("callers", "Shop.Add").stdout
    assert project.run("affected", "--tests", "Shop.cs").stdout.split() == ["ShopTests.cs"]
    assert "Change" in project.run("history", "Shop.Add").stdout
    project.run("check")
    project.edit("Shop.cs", "Add", "Put")
    assert "Shop.Put(int)" in project.run("diff", "HEAD").stdout
    project.commit()
    assert "calls Shop.cs::Shop.Add(int)" in project.run("review", "--base", "HEAD~", status=1).stdout


def test_a_delegate_that_calls_itself_does_not_refer_to_itself(project):
    project.write({"A.cs": "class A { static System.Action again = () => again(); void Run() => again(); }"})
    assert project.edges("references") == {("A.cs::A.Run()", "A.cs::A.again")}
