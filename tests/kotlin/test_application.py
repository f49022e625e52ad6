"""A Spring application in Kotlin and Java: its routes, beans and tables, and the tests of a change."""

APPLICATION = """
    #- settings.gradle.kts
    #- build.gradle.kts
    plugins { kotlin("jvm") }
    #- buildSrc/build.gradle.kts
    #- buildSrc/src/main/kotlin/Versions.kt
    const val JVM = 21
    #- src/main/kotlin/shop/Web.kt
    package shop

    import org.springframework.beans.factory.annotation.Qualifier
    import org.springframework.data.repository.findByIdOrNull
    import org.springframework.web.bind.annotation.*

    const val BASE = "/api"

    @RestController
    @RequestMapping("$BASE/items")
    class ItemController(private val items: Items, @Qualifier("fast") private val mailer: Mailer) {
        @GetMapping("/{id}", "/by-id/{id}")
        fun one(@PathVariable id: Long) = items.findByIdOrNull(id)?.price()

        @RequestMapping(path = ["/send"], method = [RequestMethod.POST])
        fun send() = mailer.send(items.findByName("a"))
    }
    #- src/main/kotlin/shop/Data.kt
    package shop

    import jakarta.persistence.*
    import org.springframework.data.jpa.repository.JpaRepository

    @Entity
    @Table(name = "items")
    class Item(@Id val id: Long, @Column(name = "title") var name: String) {
        fun price() = 1
    }

    interface Items : JpaRepository<Item, Long> {
        fun findByName(name: String): Item
    }
    #- src/main/java/shop/Mailer.java
    package shop;
    public interface Mailer { void send(Item item); }
    #- src/main/kotlin/shop/Mailers.kt
    package shop

    import org.springframework.stereotype.Service

    @Service("fast")
    class FastMailer : Mailer { override fun send(item: Item) {} }

    @Service
    class SlowMailer : Mailer { override fun send(item: Item) {} }
    #- src/main/kotlin/text/Words.kt
    package text
    fun String.shout() = uppercase()
    private fun unused() {}
    #- src/main/kotlin/text/Numbers.kt
    package text
    fun double(n: Int) = n * 2
    #- src/test/kotlin/text/Checks.kt
    package text
    import kotlin.test.Test
    class WordChecks {
        @Test
        fun `shouts a word`() { "a".shout() }
    }
    #- src/test/kotlin/text/NumbersTest.kt
    package text
    class NumbersTest { @org.junit.jupiter.api.Test fun doubles() { double(1) } }
    #- src/test/kotlin/shop/WebTest.kt
    package shop
    import org.junit.jupiter.api.Test
    import org.springframework.test.web.servlet.MockMvc
    import org.springframework.test.web.servlet.get
    import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post
    class WebTest(val mvc: MockMvc) {
        @Test fun sends() { mvc.perform(post("/api/items/send")) }
        @Test fun reads() { mvc.get("/api/items/1") { } }
    }
"""
WEB, DATA = "src/main/kotlin/shop/Web.kt", "src/main/kotlin/shop/Data.kt"


def test_an_application(project):
    project.write(APPLICATION)
    assert project.routes() == {
        "GET /api/items/{}": {"ItemController.one(Long)"},
        "GET /api/items/by-id/{}": {"ItemController.one(Long)"},
        "POST /api/items/send": {"ItemController.send()"},
    }
    assert f"{DATA}::Item.price()" in project.targets(f"{WEB}::ItemController.one(Long)", "calls")
    assert "table:items::title" in project.targets(f"{DATA}::Item.name")
    assert "table:items" in project.targets(f"{DATA}::Items.findByName(String)", "reads")
    assert "table:items::id" in project.targets(f"{WEB}::ItemController.one(Long)", "reads")
    injected = {
        target for source, target in project.edges() if source.startswith(WEB) and "Mailers" in target
    }
    assert injected
    assert all("FastMailer" in each for each in injected)
    assert {target.partition("::")[2] for _, target in project.edges("requests")} == {
        "POST /api/items/send",
        "GET /api/items/{}",
    }

    command = project.run("affected", "src/main/kotlin/text/Words.kt", "--runner", "gradle").stdout
    assert "--tests text.WordChecks" in command
    assert "NumbersTest" not in command
    for path in ("build.gradle.kts", "buildSrc/src/main/kotlin/Versions.kt"):
        assert len(project.run("affected", path, "--tests").stdout.split()) == 3
    warnings = [line for line in project.run("check").stdout.splitlines() if line.startswith("warning")]
    assert warnings == ["warning: unused callable: unused() @ src/main/kotlin/text/Words.kt:3"]
    assert "shouts a word" in project.run("callers", "text.shout").stdout
