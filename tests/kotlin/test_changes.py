"""What `review` and `affected --tests` make of changes to Kotlin."""

from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root


def test_a_function_may_become_a_property_that_holds_one(repo):
    base = repo.commit({"A.kt": "fun run(n: Int) {}\nfun stop() {}", "B.kt": "fun b() {\nrun(1)\nstop()\n}"})
    head = repo.commit({"A.kt": "val run: (Int) -> Unit = {}"})
    found = analyze(find_root(repo.root), AnalysisRequest(base, head, ("stale_references",))).findings
    assert [one.place for one in found["stale_references"]] == ["B.kt:3"]


def test_the_annotations_of_the_language_select_no_more_tests(project):
    project.write("""
        #- src/main/kotlin/shop/Sku.kt
        package shop
        @JvmInline value class Sku(val code: String)
        @DslMarker @Target(AnnotationTarget.CLASS) annotation class Dsl
        #- src/test/kotlin/shop/SkuTest.kt
        package shop
        class SkuTest { @Test fun makes() { Sku("a") } }
        #- src/test/kotlin/shop/OtherTest.kt
        package shop
        class OtherTest { @Test fun idles() {} }
    """)
    selected = project.run("affected", "src/main/kotlin/shop/Sku.kt", "--tests").stdout.split()
    assert selected == ["src/test/kotlin/shop/SkuTest.kt"]
