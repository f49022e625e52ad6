"""What `review`, `check` and `affected` say of PHP."""

import shutil
import subprocess

import pytest

from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root

SHOP = r"""
    #- composer.json
    {"type": "project", "autoload": {"psr-4": {"App\\": "src"}, "files": ["src/always.php"]}}
    #- phpunit.xml
    <phpunit bootstrap="tests/boot.php">
      <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
    </phpunit>
    #- src/always.php
    <?php function money() {}
    #- src/Cart.php
    <?php namespace App;
    class Cart {
        const LIMIT = 1;
        public $size;
        function add($item, $count = 1) {}
        function total($tax) {}
        function clear($all) {}
        function drop() {}
        function onPaid() {}
    }
    #- src/Tax.php
    <?php namespace App; class Tax {}
    #- src/Priced.php
    <?php namespace App; interface Priced {}
    #- src/Till.php
    <?php namespace App;
    class Till implements Priced {
        function ring(Cart $cart) {
            $cart->add(1, count: 2);
            $cart->total(1);
            $cart->clear(true);
            $cart->drop();
            echo Cart::LIMIT;
            echo $cart->size;
            new Tax();
            money();
            return [$cart, 'onPaid'];
        }
        private function forgotten() {}
    }
    #- src/Events.php
    <?php namespace App;
    class Events {
        function fire($listener, $name) { $this->$name(); $listener->{'when' . ucfirst($name)}(); }
        private function anything() {}
    }
    #- src/Listener.php
    <?php namespace App; class Listener { function whenPaid() {} function __toString() {} }
    #- tests/boot.php
    <?php require __DIR__ . '/../src/Cart.php';
    #- tests/CartTest.php
    <?php
    class CartTest extends PHPUnit\Framework\TestCase {
        /** @dataProvider sizes */
        function testAdd($size) { (new App\Cart)->add($size); $this->fail('ran:add'); }
        /**
         * @test
         * @dataProvider sizes
         */
        function marked() { $this->fail('ran:marked'); }
        function testAddress() { $this->fail('ran:address'); }
        static function sizes() { return [[1]]; }
    }
    #- tests/EventsTest.php
    <?php
    it('fires', function () { (new App\Events)->fire(1, 'a'); });
"""


def test_review(repo):
    base = repo.commit(SHOP)
    for name in ("Tax", "always"):
        (repo.root / f"src/{name}.php").unlink()
    head = repo.commit(
        """
        #- src/Cart.php
        <?php namespace App;
        class Cart { function add($item, $amount = 1) {} function total($tax, $rate) {} function clear() {} }
        #- src/Priced.php
        <?php namespace App; interface Priced { function price(); }
        """
    )
    gates = ("signature", "stale_references")
    found = analyze(find_root(repo.root), AnalysisRequest(base, head, gates)).findings
    unfit, stale = (
        sorted((int(one.place.split(":")[1]), one.severity) for one in found[gate]) for gate in gates
    )
    assert unfit == [(2, "error"), (4, "error"), (5, "error"), (6, "warning")]
    # `composer.json` still lists a deleted file, and PHP only warns of a property that is not there.
    assert stale == [(line, "warning" if line in (1, 9) else "error") for line in (1, *range(7, 13))]


def test_unused_code_and_selected_tests(repo):
    repo.commit(SHOP)
    repo.update()
    report = repo.run("check").stdout
    assert "Till.forgotten" in report
    assert not any(name in report for name in ("anything", "whenPaid", "__toString", "onPaid", "sizes"))

    def commands(target, runner):
        return [one["shell"] for one in repo.json("affected", target, "--runner", runner)["commands"]]

    assert commands("src/Events.php", "pest") == ["vendor/bin/pest tests/EventsTest.php"]
    assert commands("src/always.php", "phpunit") == ["vendor/bin/phpunit tests/CartTest.php"]


@pytest.mark.skipif(not shutil.which("phpunit"), reason="phpunit is not installed")
def test_phpunit_runs_the_test_of_a_data_provider(repo):
    repo.commit(SHOP)
    repo.update()
    (command,) = repo.json("affected", "CartTest.sizes", "--runner", "phpunit", "--narrow")["commands"]
    words = ["phpunit", *command["arguments"][1:]]
    done = subprocess.run(words, cwd=repo.root, capture_output=True, text=True)
    assert "ran:add\n" in done.stdout and "ran:marked" in done.stdout
    assert "ran:address" not in done.stdout


def test_a_method_that_a_new_base_or_a_new_magic_method_may_supply_only_warns(repo):
    files = {f"{name}.php": f"<?php class {name} {{ function go() {{}} }}" for name in "ABC"}
    base = repo.commit({**files, "use.php": "<?php (new A)->go();\n(new B)->go();\n(new C)->go();"})
    head = repo.commit("""
        #- A.php
        <?php class A { function __call($name, $arguments) { return 1; } }
        #- B.php
        <?php class B extends Lib\\Base {}
        #- C.php
        <?php class C {}
    """)
    found = analyze(find_root(repo.root), AnalysisRequest(base, head, ("stale_references",))).findings
    assert sorted((one.place, one.severity) for one in found["stale_references"]) == [
        *(("use.php:1", "warning"), ("use.php:2", "warning"), ("use.php:3", "error"))
    ]


def test_a_trait_calls_the_method_that_its_classes_share(project):
    project.write("""
        #- T.php
        <?php trait T { function go() { $this->host(); self::make(); } }
        #- A.php
        <?php class A { use T; private function host() {} static function make() {} }
    """)
    assert project.targets("T.php::T.go", "calls") == {"A.php::A.host", "A.php::A.make"}
    project.write({"B.php": "<?php class B extends A { use T; function host() {} }"})
    assert project.targets("T.php::T.go", "calls") == {"A.php::A.make"}
