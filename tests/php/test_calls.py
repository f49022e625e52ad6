"""What PHP's names and calls resolve to. One project is built, and each case is a function in it."""

import pytest

from tests.scenario import Project, facts_of

LIBRARY = r"""
    #- composer.json
    {"autoload": {"psr-4": {"App\\": "src/"}, "psr-0": {"Old_": "lib"}, "classmap": ["legacy"]}}
    #- src/Model.php
    <?php
    namespace App;
    interface Priced { function price(); }
    trait Loud { function say() {} function price() {} }
    trait Quiet { function say() {} }
    abstract class Base {
        const LIMIT = 1;
        function __construct(protected ?Cart $cart = null) {}
        static function make(): static { return new static(); }
        /** @return $this */
        function with() { return $this; }
    }
    final class Book extends Base implements Priced {
        use Loud, Quiet { Quiet::say insteadof Loud; Loud::say as shout; }
        function readAloud() { parent::make()->shout(); return $this->cart->total(self::LIMIT); }
    }
    final class Cart {
        /** @var array<string, Book> */
        public array $books = [];
        private $owner;
        function __construct() { $this->owner = new Book(); }
        function total() { $this->owner->readAloud(); }
        function __invoke() {}
        /** @param callable(Book): void $visit */
        function each(callable $visit) {}
    }
    /**
     * @template T
     * @implements \IteratorAggregate<int, T>
     */
    class Shelf implements \IteratorAggregate {
        /** @return T|null */
        function first() {}
        /**
         * @template U
         * @param class-string<U> $class
         * @return U
         */
        static function get(string $class) {}
        function getIterator(): \Traversable {}
    }
    /** @extends Shelf<Book> */
    class Library extends Shelf {}
    /**
     * @property-read Cart $cart
     * @method static Book find(int $id)
     * @mixin Library
     */
    class Proxy { function __get($name) {} static function __callStatic($name, $all) {} }
    enum Size: int { case Big = 1; function label() {} }
    function helper() {}
    #- src/globals.php
    <?php
    function helper() {}
    function only_global() {}
    define('DEBUG', true);
    #- legacy/Twin.php
    <?php class Twin { function run() {} }
    #- copies/Twin.php
    <?php class Twin { function run() {} }
    #- web/page.php
    <h1>It's <?= helper() ?></h1>
    <?php require_once dirname(__DIR__) . '/src/globals.php'; include __DIR__ . '/gone.php';
    require __DIR__ . '/../vendor/autoload.php'; include $any;
    use App\{Cart as Basket, function helper as aid};
    use Psr\Log\LoggerInterface;
    if (DEBUG): ?><b><?php (new Basket)->total(); aid(); endif ?>
    #- web/page.blade.php
    @if (helper()) {{ $a }} @endif
"""

# The parameters and the body of a function, and the names of what it calls.
CASES = [
    ("", r"helper(); only_global(); \strlen('');", "helper only_global ext:php:strlen"),
    ("", "BOOK::MAKE()->with()->READALOUD();", "Base.make Base.with Book.readAloud"),
    ("Book $b", "$b->say(); $b?->shout();", "Quiet.say Loud.say"),
    ("Cart $c", "foreach ($c->books as $k => $b) { $b->readAloud(); $k->say(); }", "Book.readAloud"),
    ("Cart $c", "$c(); $c->each(fn ($b) => $b->say());", "Cart.__invoke Cart.each Quiet.say"),
    ("Cart $c", "array_map(function ($b) { $b->say(); }, $c->books);", "Quiet.say ext:php:array_map"),
    ("Cart $c", "$f = function () { $c->total(); };", ""),
    ("Cart $c", "$f = function () use ($c) { return $c; }; $f()->total();", "Cart.total"),
    ("Cart $c", "$f = $c->total(...);", "Cart.total"),
    ("Library $l", "$l->first()->say();", "Shelf.first Quiet.say"),
    ("Library $l", "foreach ($l as $b) { $b->shout(); }", "Loud.say"),
    ("", "Shelf::get(Cart::class)->total();", "Shelf.get Cart.total"),
    ("Proxy $p", "$p->cart->total(); $p->first();", "Proxy.__get Cart.total Shelf.first"),
    ("", "Proxy::find(1)->say();", "Proxy.__callStatic Quiet.say"),
    ("", "Size::Big->label();", "Size.label"),
    ("", "Size::from(1)->label();", "Size.label ext:php:BackedEnum.from"),
    ("$x", "if (!$x instanceof Cart) { return; } $x->total();", "Cart.total"),
    ("$x", "if ($x instanceof Cart) { echo 1; } $x->total();", ""),
    ("$x", "$x instanceof Book && $x->say(); $x->shout();", "Quiet.say"),
    ("Priced $x", "if ($x instanceof Base) { $x->with(); $x->price(); }", "Base.with Priced.price"),
    ("Book|Cart $x", "if ($x instanceof Book) { throw $x; } $x->total();", "Cart.total"),
    ("Loud|Quiet $x", "$x->say();", "Loud.say Quiet.say"),
    ("Book $x, $y", "$x = $y; $x->say();", ""),
    ("Book $x, $y", "while ($y) { $x->say(); $x = $y; }", ""),
    ("Book $x, $y", "while ($y) { $x = $x->with(); } $x->say();", "Base.with Quiet.say"),
    ("$y", "/** @var Cart $x */ $x = $y->any(); $x->total();", "Cart.total"),
    ("$y", "/** @var Nowhere $y */ $y->total();", ""),
    ("Book $b", "$all = []; $all[] = $b; end($all)->say();", "Quiet.say ext:php:end"),
    ("Priced $p, $name", "$p->say(); $p->$name();", ""),
    ("Cart $c", "$c->expects();", ""),
    ("Cart $c", "$c->gone(); Gone::run();", "Cart.gone Gone.run"),
    (r"\Psr\Log\LoggerInterface $l", "$l->info();", "ext:php:Psr.Log.LoggerInterface.info"),
]
OTHERS = r"""
    function twin(\Twin $t) { $t->run(); new \Old_Mail_Box(); }
    function strings(Cart $c) { return [[$c, 'total'], 'App\Book::make', 'App\Size', ['a', 'say']]; }
    interface Sorter { /** @param Book[] $all
        @return Cart */ function sort(array $all); }
    class Quick implements Sorter { function sort(array $all) { $all[0]->say(); } }
    function sorting(Quick $quick) { $quick->sort([])->total(); }
    function anonymous() { (new class extends Base { function with() {} })->with(); }
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("php"))
    cases = [f"function case{at}({given}) {{ {body} }}\n" for at, (given, body, _) in enumerate(CASES)]
    project.put({"src/cases.php": "<?php namespace App;\n" + "".join(cases) + OTHERS})
    project.write(LIBRARY)
    return project


def names(project, source, relation="calls"):
    return {target.partition("::")[2] or target for target in project.targets(source, relation)}


@pytest.mark.parametrize("at", range(len(CASES)), ids=[body for _, body, _ in CASES])
def test_calls(built, at):
    assert names(built, f"src/cases.php::case{at}") == set(CASES[at][2].split())


def test_members_of_the_class_around(built):
    assert names(built, "src/Model.php::Book.readAloud") == {"Base.make", "Loud.say", "Cart.total"}
    assert names(built, "src/Model.php::Book.readAloud", "references") == {"Base.$cart", "Base.LIMIT"}
    assert names(built, "src/Model.php::Cart.__construct") == {"Book", "Base.__construct"}
    assert names(built, "src/Model.php::Cart.total") == {"Book.readAloud"}


def test_inheritance(built):
    assert names(built, "src/Model.php::Book", "inherits") == {"Base", "Loud", "Quiet"}
    assert names(built, "src/Model.php::Book", "implements") == {"Priced"}
    assert names(built, "src/Model.php::Loud.price", "overrides") == {"Priced.price"}
    method = "anonymous.class@anonymous.with"
    assert method in names(built, "src/cases.php::anonymous")
    assert names(built, f"src/cases.php::{method}", "overrides") == {"Base.with"}


def test_a_method_inherits_the_types_of_a_docblock(built):
    assert names(built, "src/cases.php::Quick.sort") == {"Quiet.say"}
    assert names(built, "src/cases.php::sorting") == {"Quick.sort", "Cart.total"}


def test_autoloading(built):
    missing = "lib/Old/Mail/Box.php::Old_Mail_Box"
    assert built.targets("src/cases.php::twin", "calls") == {"legacy/Twin.php::Twin.run", missing}
    assert built.nodes[missing]["kind"] == built.nodes["src/Gone.php::Gone"]["kind"] == "placeholder"
    assert built.sites("src/cases.php").unsure == [missing]


@pytest.mark.parametrize(
    ("typed", "name"),
    [(r"\App\Cart::total", "Cart.total"), ("Cart::$books", "Cart.$books"), ("Cart.books", "Cart.$books")],
)
def test_a_name_may_be_typed_as_php_writes_it(built, typed, name):
    assert f"src/Model.php::{name}" in built.run("explain", typed).stdout


def test_names_in_strings(built):
    assert names(built, "src/cases.php::strings", "references") == {"Cart", "Cart.total", "Base.make", "Size"}


def test_a_page_with_html(built):
    assert built.targets("web/page.php", "imports") == {
        "src/globals.php",
        "src/Model.php",
        "web/gone.php",
        "ext:php:vendor/autoload.php",
        "ext:php:Psr.Log.LoggerInterface",
    }
    called = {"src/globals.php::helper", "src/Model.php::helper", "src/Model.php::Cart.total"}
    assert called <= built.targets("web/page.php", "calls")
    assert built.targets("web/page.php", "references") == {"src/globals.php::DEBUG"}
    assert "web/page.blade.php" not in built.nodes
    assert not built.problems


def test_an_edit_to_a_body_relinks_one_file(project):
    project.write(LIBRARY)
    assert project.edit("src/Model.php", "function total() {", "function total() { helper();").relinked == 1


def test_a_comment_is_no_change_but_html_is():
    def fingerprint(text):
        return facts_of("a.php", text).fingerprint

    assert fingerprint("<p>a</p><?php f(); # it's ?> b") == fingerprint("<p>a</p><?php f( ); // c ?> b")
    assert fingerprint("<?php f() ?> // a") != fingerprint("<?php f() ?> // b")
