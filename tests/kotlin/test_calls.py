"""One project, in which each line that ends in `// name -> target` has a call of that name with that end.

A target is the name of a definition, an id from `ext:` on, or `?` for a call that stays unresolved.
`fixtures/accuracy/kotlin` has the cases that the compiler has confirmed.
"""

import re

from graphify.model.ids import short_name

PROJECT = """
    #- src/main/p/Shop.kt
    @file:JvmName("Shops")
    package p

    import x.Library

    open class Item(var name: String = "", @JvmField val size: Int = 0) {
        val isSold get() = false
        open fun sell(count: Int = 1, note: String = "") = this
        @JvmOverloads fun weigh(scale: Long = 0) {}
        private fun hide() {}
        companion object {
            const val LIMIT = 1
            @JvmStatic fun make() = Item()
            fun other() = Item()
            operator fun invoke(a: Boolean, b: Boolean) = Item()
        }
    }
    class Book : Item() {
        override fun sell(count: Int, note: String) = this
        fun read() {}
        inner class Page { fun turn() = read() } // read -> Book.read()
    }
    object Till { fun open() = Item() }
    fun interface Visitor { fun visit(item: Item) }
    interface Store { fun first(): Item }
    class Branch(inner: Store) : Store by inner {
        fun own() = first() // first -> Store.first()
    }
    sealed class Result<T>
    class Found<T>(val value: T) : Result<T>()
    class Holder(val item: Item, val action: Item.() -> Unit)

    fun Item.wrap(vararg layers: String, tight: Boolean = false) = Book()
    fun Library.extended() {}
    val Item.twin get() = Book()
    fun <T> load(key: String): T = TODO()
    fun accept(visitor: Visitor) {}
    fun pick(items: List<Item>) {}
    fun pick(items: List<String>, at: Int = 0) {}
    #- src/main/p/Extras.kt
    package p
    fun extra(count: Int) = Item()
    fun hide() {}
    #- src/main/q/Use.kt
    package q

    import p.*
    import p.extended
    import x.Library
    import x.helper

    fun use(item: Item, any: Any, all: List<Item>, holder: Holder, result: Result<Book>, unknown: Library) {
        item.wrap("a", "b", tight = true).read() // read -> Book.read()
        item.twin.sell(note = "") // sell -> Book.sell(Int,String)
        Item(true, false) // Item -> Item.Companion.invoke(Boolean,Boolean)
        load<Book>("a").read() // read -> Book.read()
        if (any is Book && any.size > 0) any.read() // read -> Book.read()
        if (holder.item is Book) holder.item.read() // read -> Book.read()
        if (result is Found) result.value.read() // read -> Book.read()
        all.filterIsInstance<Book>().firstOrNull()?.read() // read -> Book.read()
        all.associateBy { it.name }.forEach { (_, each) -> each.weigh() } // weigh -> Item.weigh(Long)
        for (each in all) each.weigh(1) // weigh -> Item.weigh(Long)
        all.forEach { Book().apply { it.sell() } } // sell -> Item.sell(Int,String)
        item.apply { hide() } // hide -> hide()
        accept { it.sell() } // sell -> Item.sell(Int,String)
        Visitor { it.sell() } // sell -> Item.sell(Int,String)
        pick(listOf("a")) // pick -> pick(List,Int)
        pick(all) // pick -> pick(List)
        if (!item.twin.isSold) Book().Page().turn() // turn -> Book.Page.turn()
        holder.action(item) // action -> ?
        fun local() = Book()
        local().read() // read -> Book.read()
        object : Store { override fun first() = Book() }.first().read() // read -> Book.read()
        unknown.extended() // extended -> extended(this:Library)
        unknown.next().sell() // sell -> ?
        unknown.next().wrap() // wrap -> ?
        helper { sell() } // sell -> ?
        helper() // helper -> ext:java:x.helper
        "a".trim() // trim -> ext:java:kotlin.text.trim
        Legacy().item.sell() // item -> Legacy.getItem()
        Legacy().item = item // item -> Legacy.setItem(Item)
        Legacy.run { it.sell() } // sell -> Item.sell(Int,String)
        Book().gone() // gone -> Book.gone
        any as Book
        any.read() // read -> Book.read()
    }
    #- src/main/q/Legacy.java
    package q;
    import p.*;
    public class Legacy {
        public Item getItem() { return null; }
        public void setItem(Item item) {}
        public static void run(Visitor visitor) {}
        void use(Item item) {
            item.getName(); // getName -> Item.name
            item.setName(""); // setName -> Item.name
            item.isSold(); // isSold -> Item.isSold
            item.weigh(); // weigh -> Item.weigh(Long)
            item.weigh(item.size + Item.LIMIT); // weigh -> Item.weigh(Long)
            Item.make().sell(1, ""); // sell -> Item.sell(Int,String)
            Item.Companion.other(); // other -> Item.Companion.other()
            Till.INSTANCE.open(); // open -> Till.open()
            Shops.getTwin(item).read(); // read -> Book.read()
            Shops.accept(each -> each.weigh()); // weigh -> Item.weigh(Long)
            ExtrasKt.extra(1); // extra -> extra(Int)
        }
    }
    #- lib/src/commonMain/kotlin/Clock.kt
    package time
    expect class Clock { fun now(zone: Int = 0): Long }
    expect fun clock(): Clock
    fun common() = clock().now() // now -> Clock.now(Int)
    #- lib/src/jvmMain/kotlin/Clock.kt
    package time
    actual class Clock { actual fun now(zone: Int) = 0L; fun instant() {} }
    actual fun clock() = Clock()
    #- lib/src/jsMain/kotlin/Clock.kt
    package time
    actual class Clock { actual fun now(zone: Int) = 0L }
    actual fun clock() = Clock()
    #- lib/src/jvmTest/kotlin/ClockTest.kt
    package time
    fun test() = clock().instant() // instant -> Clock.instant()
    #- build.gradle.kts
    plugins { kotlin("jvm") } // kotlin -> ?
    fun own() = 1
    own() // own -> own()
"""
COMMON, JVM, JS = (f"lib/src/{each}Main/kotlin/Clock.kt" for each in ("common", "jvm", "js"))


def test_calls(project):
    project.write(PROJECT)
    assert project.problems == {}
    found, expected = {}, {}
    for path in re.findall(r"#- (.+)", PROJECT):
        sites = project.calls(path)
        for number, line in enumerate((project.root / path).read_text().splitlines(), 1):
            if mark := re.search(r"// (\w+) -> (.+)", line):
                ends = [site.targets for site in sites if (site.line, site.name) == (number, mark[1])]
                found[line.strip()] = [short_name(each[-1]) if each else "?" for each in ends]
                expected[line.strip()] = [mark[2]]
    assert found == expected

    assert f"{COMMON}::Clock.now(Int)" in project.targets(f"{COMMON}::common()", "calls")
    assert f"{JVM}::clock()" in project.targets("lib/src/jvmTest/kotlin/ClockTest.kt::test()", "calls")
    assert {
        *[
            (f"{each}::{name}", f"{COMMON}::{name}")
            for each in (JVM, JS)
            for name in ("clock()", "Clock.now(Int)")
        ],
        ("src/main/p/Shop.kt::Book.sell(Int,String)", "src/main/p/Shop.kt::Item.sell(Int,String)"),
    } <= project.edges("overrides")
    assert ("src/main/p/Shop.kt::Branch", "src/main/p/Shop.kt::Store") in project.edges("implements")
    assert project.targets("src/main/q/Use.kt", "imports") >= {"src/main/p/Shop.kt", "ext:java:x.helper"}
    placeholders = [id for id, node in project.nodes.items() if node["kind"] == "placeholder"]
    assert placeholders == ["src/main/p/Shop.kt::Book.gone"]


def test_an_edit_to_a_body_relinks_one_file_unless_the_inferred_type_changes(project):
    project.write("""
        #- A.kt
        class A { fun f() {} }
        class B { fun f() {} }
        fun make() = A()
        #- Use.kt
        fun use() = make().f()
    """)
    assert project.edit("A.kt", "= A()", "= A().apply { f() }").relinked == 1
    assert project.edit("A.kt", "= A()", "= B()").relinked == 2
    assert project.targets("Use.kt::use()", "calls") == {"A.kt::make()", "A.kt::B.f()"}
