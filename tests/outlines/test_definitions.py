"""The definitions and the call sites that each query finds."""

import textwrap

import pytest
from msgspec import msgpack

from graphify.languages.outlines.records import Call
from graphify.model.errors import Skip
from graphify.registry.formats import FORMATS
from tests.scenario import facts_of


def outline(path, text):
    """Returns the definitions by name, and each call as `holder > name`."""
    facts = facts_of(path, textwrap.dedent(text))
    assert not facts.diagnostic
    calls = [f"{call.holder} > {call.name}" for call in msgpack.decode(facts.body, type=list[Call])]
    return {each.name: each for each in facts.definitions}, calls


def kinds(found):
    return {name: each.kind for name, each in found.items()}


def fingerprints(path, text):
    facts = facts_of(path, text)
    return {"": facts.fingerprint} | {each.name: each.fingerprint for each in facts.definitions}


def test_swift():
    found, calls = outline(
        "a.swift",
        """
        extension Cart { func clear() { reset(()) } }
        /// What is bought.
        struct Cart {
            let a = 1, b = make()
            init(_ items: [Item] = []) {}
            func add(_ item: Item,
                     count n: Int) { let local = store?.save(item) }
            func add(_ name: String) {}
            static func == (a: Cart, b: Cart) -> Bool { true }
        }
        extension Shop.Till: Opens { var isOpen: Bool { true } }
        protocol Opens { func open() }
        enum Size { case small, large(Int) }
        """,
    )
    methods = ["clear()", "init(_:[Item])", "add(_:Item,count:Int)", "add(_:String)", "==(a:Cart,b:Cart)"]
    assert kinds(found) == {
        **dict.fromkeys([*(f"Cart.{each}" for each in methods), "Opens.open()"], "method"),
        **dict.fromkeys(["Cart.a", "Cart.b", "Shop.Till.isOpen", "Size.small", "Size.large"], "variable"),
        "Cart": "class",
        "Size": "class",
        "Opens": "type",
    }
    assert (found["Cart.clear()"].parent, found["Shop.Till.isOpen"].parent) == ("Cart", "")
    assert (found["Cart"].doc, found["Cart.a"].doc) == ("What is bought.", "")
    assert found["Cart.add(_:Item,count:Int)"].signature == "func add(_ item: Item, count n: Int)"
    assert calls == ["Cart.clear() > reset", "Cart.b > make", "Cart.add(_:Item,count:Int) > save"]


def test_scala():
    found, calls = outline(
        "a.scala",
        """
        class Cart:
          def add(item: Item)(using log: Log) = store.save[Item](item)
          def add(names: List[String]) = new shop.Till(1) plus 2
          locally { val hidden = 1 }

        object Cart:
          val empty = Cart()
          given Ordering[Cart] = byTotal
          extension (cart: Cart) def twice(n: Int) = 2
        """,
    )
    assert {name: each.parent for name, each in found.items()} == {
        **dict.fromkeys(["Cart", "Cart(object)"], ""),
        **dict.fromkeys(["Cart.add(Item,Log)", "Cart.add(List[String])"], "Cart"),
        **dict.fromkeys(["Cart.empty", "Cart.given Ordering[Cart]", "Cart.twice(Cart,Int)"], "Cart(object)"),
    }
    assert found["Cart"].end_line == 5
    assert [each.split()[-1] for each in calls] == ["save", "Till", "plus", "locally", "Cart"]


@pytest.mark.skipif("dart" not in FORMATS, reason="needs the extra outlines-dart")
def test_dart():
    found, calls = outline(
        "a.dart",
        """
        class Cart {
          final int a = 1;
          Cart(this.a);
          factory Cart.empty() => Cart(0);
          /// In cents.
          @override
          int get total => items.sum();
          set total(int value) { cart..clear(); }
        }
        extension Twice on Cart { void twice() {} }
        void main() { var local = 1; }
        """,
    )
    members = ["a", "Cart", "empty", "total", "total(set)"]
    assert list(found) == ["Cart", *(f"Cart.{each}" for each in members), "Twice", "Twice.twice", "main"]
    assert found["Cart.total"].doc == "In cents."
    assert calls == ["Cart.empty > Cart", "Cart.total > sum", "Cart.total(set) > clear"]


def test_elixir():
    found, calls = outline(
        "a.ex",
        """
        defmodule Shop.Cart do
          @moduledoc "What is bought."
          @doc "Adds an item."
          @spec add(t, item) :: t
          def add(cart, nil), do: cart
          def add(cart, item) when is_map(item) do
            if item, do: cart |> Store.save() |> log
          end
          def add(cart), do: Enum.map(cart, &price/1)
          defp empty?, do: true
          defmodule Line do
          end
        end
        defimpl Size, for: Cart do
          def size(_), do: 0
        end
        """,
    )
    members = ["add/2", "add/1", "empty?/0", "Line"]
    assert list(found) == [
        "Shop.Cart",
        *(f"Shop.Cart.{each}" for each in members),
        "Size.Cart",
        "Size.Cart.size/1",
    ]
    clauses = found["Shop.Cart.add/2"]
    assert (clauses.label, clauses.line, clauses.end_line) == ("add", 6, 9)
    assert [each.doc for each in found.values()][:3] == ["What is bought.", "Adds an item.", ""]
    assert [each.split()[-1] for each in calls] == ["is_map", "save", "log", "map", "price"]


def test_lua():
    found, calls = outline(
        "a.lua",
        """
        local json = require("json")
        local M = { reset = function() end }
        function M:add(item)
          local count = 1
          local function check() json.encode(item) end
        end
        M.clear = function() M:add() end
        """,
    )
    assert {name: each.parent for name, each in found.items()} == {
        "M": "",
        **dict.fromkeys(["M.reset", "M.add", "M.clear"], "M"),
        "M.add.check": "M.add",
    }
    assert calls == [" > require", "M.add.check > encode", "M.clear > add"]


def test_objective_c():
    found, calls = outline(
        "a.m",
        """
        NS_ASSUME_NONNULL_BEGIN
        typedef NS_ENUM(NSInteger, Size) { Small };
        @protocol Opens
        - (void)open:(int)door API_AVAILABLE(ios(10));
        @end
        @interface Cart ()
        @property (copy) NSString *name;
        - (void)onlyDeclared;
        @end
        @implementation Cart
        + (id)shared { return [[self alloc] initWithName:label() count:1]; }
        - (id)shared { return nil; }
        - (void)add:(id)item count:(int)count {}
        @end
        @implementation NSString (Cart)
        - (int)price { return 1; }
        @end
        NS_ASSUME_NONNULL_END
        """,
    )
    assert {name: each.parent for name, each in found.items()} == {
        **dict.fromkeys(["Size", "Opens(protocol)", "Cart", "NSString.price"], ""),
        "Opens.open:": "Opens(protocol)",
        **dict.fromkeys(
            ["Cart.name(property)", "Cart.shared(class)", "Cart.shared", "Cart.add:count:"], "Cart"
        ),
    }
    assert [each.split()[-1] for each in calls] == ["alloc", "initWithName", "label"]


@pytest.mark.parametrize(
    ("header", "read_as"),
    [
        ("@interface Cart\n@end", "objc"),
        ("#ifdef __OBJC__\n@class Cart;\n#endif\nint total(void);", ""),
        ("/**\n@class Cart\n*/\nint total(void);", ""),
    ],
)
def test_a_header_is_objective_c_only_if_c_cannot_include_it(header, read_as):
    assert facts_of("a.h", header).read_as == read_as


def test_matlab_is_not_taken_for_objective_c():
    with pytest.raises(Skip, match="does not look like Objective-C"):
        facts_of("a.m", "% @class help\nfunction y = twice(x)\n  y = cellfun(@import_one, x);\nend")


def test_zig():
    found, calls = outline(
        "a.zig",
        """
        const std = @import("std");
        const Nothing = struct {};
        pub const Cart = struct {
            total: u32 = 0,
            pub fn add(self: *Cart) !void { const local = try self.grow(); }
        };
        test "adds one" { const local = run(); }
        """,
    )
    assert list(found) == ["Nothing", "Cart", "Cart.total", "Cart.add", 'test "adds one"']
    assert calls == ["Cart.add > grow", 'test "adds one" > run']


def test_terraform():
    found, calls = outline(
        "a.tf",
        """
        variable "name" { default = "secret" }
        locals { prefix = lower(var.name) }
        data "aws_region" "here" {}
        resource "aws_s3_bucket" "logs" {
          bucket = "${local.prefix}-${data.aws_region.here.id}"
          dynamic "rule" {}
        }
        output "arn" { value = aws_s3_bucket.logs.arn }
        """,
    )
    assert list(found) == [
        "var.name",
        "local.prefix",
        "data.aws_region.here",
        "aws_s3_bucket.logs",
        "output.arn",
    ]
    assert found["var.name"].signature == 'variable "name"'
    assert [each.split()[-1] for each in calls] == ["lower", "name", "prefix", "here", "logs"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "changed"),
    [
        ("a.swift", "struct A { func f() { g(1) } }", "g(1)", "g( 1 ) /* why */", []),
        ("a.swift", 'struct A { func f() { g("a b") } }', "a b", "ab", ["A.f()"]),
        ("a.ex", "def f(1), do: 1\ndef g, do: 0\ndef f(2), do: 2", "do: 2", "do: 3", ["f/1"]),
        ("a.scala", "def f() =\n  if a then\n    b()\n    c()\n", "    c()", "  c()", ["f()"]),
    ],
)
def test_a_fingerprint_follows_the_code_alone(path, text, old, new, changed):
    before, after = fingerprints(path, text), fingerprints(path, text.replace(old, new))
    assert [name for name in before if before[name] != after[name]] == changed


def test_each_name_in_a_long_list_covers_only_itself():
    text = f"enum A {{ case {', '.join(f'a{at}' for at in range(50))} }}"
    before, after = fingerprints("a.swift", text), fingerprints("a.swift", text.replace("a7,", "b7,"))
    assert [name for name in before if before[name] != after.get(name)] == ["A.a7"]
