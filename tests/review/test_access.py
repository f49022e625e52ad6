"""A member whose modifier now forbids the uses that are left."""

import pytest


@pytest.fixture
def narrowed(judged):
    """The findings when each `«old|new»` in the files changes. A warning's place has a `?`."""

    def side(files, which):
        first, *rest = files.split("«")
        parts = (each.partition("»") for each in rest)
        return first + "".join(both.split("|")[which] + after for both, _, after in parts)

    def narrowed(files):
        found = judged(side(files, 0), side(files, 1), ("stale_references",)).findings["stale_references"]
        return [
            (each.place + "?" * (each.severity == "warning"), each.message.partition("which is now ")[2])
            for each in found
        ]

    return narrowed


def test_java(narrowed):
    assert narrowed("""
        #- shop/Prices.java
        package shop;
        public class Prices {
            «public|private» int total() { return 1; }
            «public|protected» int tax() { return 1; }
            «public |»int fee() { return 1; }
            @lombok.Getter «public|private» int base;
            class Inner { int all() { return total(); } }
        }
        #- shop/Rule.java
        package shop;
        public interface Rule { «public |»int apply(); }
        #- shop/Till.java
        package shop;
        class Till { int pay(Prices p) { return p.tax() + p.fee() + p.getBase(); } }
        #- web/Cart.java
        package web;
        import shop.*;
        class Cart {
            int pay(Prices p, Rule rule) {
                p.total();
                p.tax();
                p.fee();
                rule.apply();
                return p.base;
            }
        }
        class Sale extends Prices { int less(Sale other) { return tax() + other.tax(); } }
    """) == [
        ("web/Cart.java:5", "private"),
        ("web/Cart.java:6", "protected"),
        ("web/Cart.java:7", "private to its package"),
        ("web/Cart.java:9", "private"),
    ]


def test_kotlin(narrowed):
    assert narrowed("""
        #- shop/Prices.kt
        package shop
        class Prices {
            «|private »fun total() = 1
            «|private »val base = 1
            «|internal »fun tax() = total()
            var fee = 1
                «|private set»
        }
        «|private »fun discount() = 1
        fun sale() = discount()
        #- shop/Cart.kt
        package shop
        fun pay(prices: Prices) {
            prices.total()
            prices.base
            discount()
            prices.tax() + prices.fee
        }
    """) == [("shop/Cart.kt:3", "private"), ("shop/Cart.kt:4", "private"), ("shop/Cart.kt:5", "private")]


def test_kotlin_constructors(narrowed):
    found = narrowed("""
        #- Money.kt
        class Money «|private »constructor(val cents: Int) {
            companion object {
                operator fun invoke(cents: Int): Money = Money(cents)
            }
        }
        class Till «|private »constructor(val size: Int)
        #- Cart.kt
        fun price() = Money(1)
        fun till() = Till(1)
    """)
    assert [place for place, _ in found] == ["Cart.kt:1?", "Cart.kt:2"]


def test_csharp(narrowed):
    assert narrowed("""
        #- Prices.cs
        public partial class Prices {
            «public|private» int Total() => 1;
            «public |»int Fee() => 1;
            «public|internal» int Tax() => 1;
        }
        «public class Money { public int Cents { get; } }|public record Money(int Cents);»
        «public class Till { public Till(int size) {} }|public class Till(int size) {}»
        #- Prices.More.cs
        public partial class Prices { int Twice() => Total() * 2; }
        #- Cart.cs
        class Cart {
            int Pay(Prices p, Money money) {
                p.Total();
                p.Fee();
                new Till(1);
                return p.Tax() + money.Cents;
            }
        }
    """) == [("Cart.cs:3", "private"), ("Cart.cs:4", "private")]


def test_php(narrowed):
    assert narrowed("""
        #- Prices.php
        <?php
        trait Rounds { «public|private» function round() {} }
        class Prices {
            use Rounds;
            «public|private» $base;
            «public|private» function __construct() {}
            «public|private» function total() { $this->round(); }
            «public|protected» function tax() {}
        }
        class Lazy {
            «public|private» function load() {}
            function __call($name, $arguments) {}
        }
        #- Cart.php
        <?php
        class Sale extends Prices {
            function less(Prices $other) { $other->tax(); }
            function more() { $this->total(); }
        }
        function pay(Prices $prices, Lazy $lazy) {
            $prices->tax();
            $base = $prices->base;
            $lazy->load();
            new Prices();
        }
    """) == [
        ("Cart.php:4", "private"),
        ("Cart.php:7", "protected"),
        ("Cart.php:8", "private"),
        ("Cart.php:9?", "private (its class may answer that at run time)"),
        ("Cart.php:10", "private"),
    ]


def test_ruby(narrowed):
    assert narrowed("""
        #- prices.rb
        class Prices
          def same?(other) = Prices.new.tax == self.total
          «|protected»
          def tax = 1
          «|private»
          def initialize; end
          def total = 1
        end
        #- cart.rb
        class Sale < Prices
          def less = total
        end
        def pay
          prices = Prices.new
          total = prices.total
          prices.tax
          prices.send(:total)
        end
    """) == [("cart.rb:6", "private"), ("cart.rb:7", "protected")]


def test_typescript(narrowed):
    assert narrowed("""
        #- prices.ts
        export class Prices { «|private »total() { return 1 } }
        #- cart.ts
        import { Prices } from './prices'
        export function pay(prices: Prices) {
          prices.total()
          prices['total']();
          (prices as any).total()
        }
        #- plain.js
        import { Prices } from './prices'
        new Prices().total()
    """) == [("cart.ts:3", "private")]
