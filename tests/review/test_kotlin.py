"""What breaks the callers of Kotlin code, in Kotlin and in Java."""

BEFORE = """
    #- shop/Prices.kt
    package shop
    class Prices(val base: Int) {
        val currency = "EUR"
        fun total(count: Int, rounded: Boolean = false) = count
        fun each(step: Int = 1, action: (Int) -> Unit) {}
        fun widened(count: Int) {}
    }
    fun String.priced(tax: Int) = 1
    fun discount(percent: Int = 0) = 1
    fun old() = 1
    interface Rule
    #- shop/Cart.kt
    package shop
    fun pay(prices: Prices) {
        prices.total(1, rounded = true)
        prices.each { }
        "a".priced(1)
        discount()
        old()
        Prices(1)
        prices.currency
        prices.widened(1)
        Till().drawer
    }
    class Lacking : Rule
    class Delegating(rule: Rule) : Rule by rule
    #- shop/Till.java
    package shop;
    class Till {
        public int getDrawer() { return 1; }
        void pay(Prices prices) {
            prices.getCurrency();
            PricesKt.old();
        }
    }
"""
AFTER = """
    #- shop/Prices.kt
    package shop
    class Prices(val base: Int, val tax: Int) {
        val unit = "EUR"
        fun total(count: Int, exact: Boolean = false) = count
        fun each(step: Int = 1, limit: Int = 9, action: (Int) -> Unit) {}
        fun widened(count: Int, more: Int = 0) {}
    }
    fun String.priced() = 1
    fun discount(percent: Int) = 1
    interface Rule { fun allows() }
    #- shop/Till.java
    package shop;
    class Till {
        void pay(Prices prices) {
            prices.getCurrency();
            PricesKt.old();
        }
    }
"""


def test_the_gates(judged):
    found = judged(BEFORE, AFTER, ("stale_references", "signature")).findings
    assert {each.place: each.message.partition(", but ")[2] for each in found["signature"]} == {
        "shop/Cart.kt:3": "it has no parameter `rounded`",
        "shop/Cart.kt:5": "it takes 0 arguments, and is given 1",
        "shop/Cart.kt:6": "it is given no `percent`",
        "shop/Cart.kt:8": "it is given no `tax`",
        "shop/Cart.kt:13": "",
    }
    stale = [each.place for each in found["stale_references"] if each.severity == "error"]
    assert stale == [
        "shop/Cart.kt:7",
        "shop/Cart.kt:9",
        "shop/Cart.kt:11",
        "shop/Till.java:4",
        "shop/Till.java:5",
    ]


def test_an_unresolved_call_may_mean_a_removed_java_method(stale):
    before = """
        #- Till.java
        public class Till { public void openDrawer() {} }
        #- Pay.kt
        fun pay() = outside().openDrawer()
    """
    assert stale(before, "#- Till.java\npublic class Till {}") == ["Pay.kt:1?"]
