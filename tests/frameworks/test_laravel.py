"""Laravel's routes, models, views, facades and events."""

import pytest

from graphify.toolkit.orm import english
from tests.scenario import Project

ELOQUENT = r"Illuminate\Database\Eloquent"
SHOP = r"""
    #- composer.json
    {"require": {"laravel/framework": "^12"}, "autoload": {"psr-4": {"App\\": "app"}}}
    #- bootstrap/app.php
    <?php
    use Illuminate\Foundation\{Application, Configuration\Middleware};
    return Application::configure(basePath: dirname(__DIR__))
        ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php',
        then: function () {
            Route::prefix('old')->namespace('App\Http')->group(base_path('routes/old.php'));
        })
        ->withMiddleware(function (Middleware $all) { $all->alias(['staff' => App\Http\Staff::class]); })
        ->withMiddleware(fn (Middleware $all) => $all->api(append: [App\Http\Staff::class]));
    #- routes/web.php
    <?php
    use App\Http\{Books, Ping};
    use App\Models\Book;
    Route::get('/', fn () => view('books.list', ['all' => Book::visible()->get()]))->name('home');
    Route::view('about', 'layout');
    Route::redirect('/home', '/');
    Route::match(['get', 'post'], 'ping/{times?}', Ping::class)->whereNumber('times');
    Route::name('admin.')->prefix('admin')->middleware('staff:all')->group(function () {
        Route::controller(Books::class)->group(fn () => Route::put('books/{book}', 'update')->name('save'));
        require __DIR__ . '/nested.php';
    });
    Route::get('files/{path}', [Books::class, 'index'])->where('path', '.*');
    foreach (['a' => 'index', 'b' => 'show'] as $path => $action) {
        Route::get("loop/$path", [Books::class, $action])->name("loop.$path");
    }
    Cache::get('/no/route', 1);
    #- routes/nested.php
    <?php Route::resource('shelves.books', App\Http\Books::class)->only('index', 'show')->shallow();
    #- routes/api.php
    <?php Route::group(['prefix' => 'v1', 'as' => 'v1.'], function ($router) {
        $router->apiResource('books', App\Http\Books::class)->except(['destroy', 'store']);
    });
    #- routes/old.php
    <?php Route::any('list', ['as' => 'old', 'uses' => 'Books@index']);
    #- routes/forgotten.php
    <?php Route::get('lost', 'App\Http\Books@index');
    #- app/Http/Staff.php
    <?php namespace App\Http; class Staff { function handle($request) {} }
    #- app/Http/Ping.php
    <?php namespace App\Http; class Ping { function __invoke() { return redirect()->route('home'); } }
    #- app/Http/Books.php
    <?php namespace App\Http;
    use App\{Cart, Sold, Reindex, Facades\Basket, Models\Book};
    class Books {
        function index() {
            foreach (Book::query()->with('author')->where('title', 'a')->orderBy('rank')->get() as $book) {
                $book->author->greet();
            }
            return view('books.list');
        }
        function show(Book $book) { request()->route('home'); return $book->loud_title . $book->title; }
        function update($id) {
            Book::findOrFail($id)->update(['title' => 'b']);
            Book::first()->tags()->sync([1]);
            \DB::table('authors as a')->where('name', 'x')->delete();
        }
        function buy() { Basket::add(); app(Cart::class)->clear(); event(new Sold); Reindex::dispatch(); }
        function vague($query) { $query->visible(); }
    }
    #- app/Models/Book.php
    <?php namespace App\Models;
    class Book extends \ELOQUENT\Model {
        use \ELOQUENT\SoftDeletes;
        protected $fillable = ['title'];
        function author() { return $this->belongsTo(Person::class); }
        function tags(): \ELOQUENT\Relations\BelongsToMany { return $this->belongsToMany(Category::class); }
        function scopeVisible($query) { $query->where('hidden', 0); }
        function getLoudTitleAttribute() {}
    }
    #- app/Models/Person.php
    <?php namespace App\Models;
    class Person extends \ELOQUENT\Model { protected $table = 'authors'; function greet() {} }
    #- app/Models/Category.php
    <?php namespace App\Models; class Category extends \ELOQUENT\Model {}
    #- database/migrations/2020_books.php
    <?php use Illuminate\Database\Migrations\Migration;
    return new class extends Migration {
        function up() {
            Schema::create('books', function ($table) {
                $table->id(); $table->string('title')->index(); $table->foreignIdFor(Person::class);
                $table->timestamps(); $table->unique('isbn');
            });
            Schema::create('authors', fn ($table) => $table->text('name'));
        }
        function down() { Schema::drop('gone'); }
    };
    #- app/Cart.php
    <?php namespace App; class Cart { function add() {} function clear() {} }
    #- app/Facades/Basket.php
    <?php namespace App\Facades;
    class Basket extends \Illuminate\Support\Facades\Facade {
        static function getFacadeAccessor() { return 'cart'; }
    }
    #- app/Provider.php
    <?php namespace App;
    class Provider extends \Illuminate\Foundation\Support\Providers\EventServiceProvider {
        protected $listen = [Sold::class => [Reindex::class]];
        function register() { $this->app->singleton('cart', function () { return new Cart; }); }
    }
    #- app/Close.php
    <?php class Close extends Illuminate\Console\Command {
        public $signature = 'shop:close {a}'; function handle() {}
    }
    #- app/Sold.php
    <?php namespace App; class Sold {}
    #- app/Reindex.php
    <?php namespace App;
    class Reindex { use \Illuminate\Foundation\Bus\Dispatchable; function handle() {} }
    #- app/Listeners/Thank.php
    <?php namespace App\Listeners; class Thank { function handle(\App\Sold $event) {} }
    #- app/View/Components/BigAlert.php
    <?php namespace App\View\Components;
    class BigAlert extends \Illuminate\View\Component { function render() {} }
    #- resources/views/layout.blade.php
    <style>@media (min-width: 1px) {}</style> me@host.test @yield('body')
    #- resources/views/components/form/input.blade.php
    @props(['value'])
    #- resources/views/books/row.blade.php
    {{-- @include('layout') --}} @{{ route('home') }} @verbatim {{ route('home') }} @endverbatim
    #- resources/views/books/list.blade.php
    @extends('layout')
    @inject('cart', 'App\Cart')
    @foreach (\App\Models\Book::all() as $book)
        @includeWhen($book->isNew(), 'books.row', ['a' => ')'])
        <x-form.input class="a>b"
            :value="$book->author->greet()" />
    @endforeach
    <x-big-alert><x-slot:title/></x-big-alert> <a href="{{ route('admin.save', 1) }}">{!! $cart->add() !!}</a>
    #- tests/ShopTest.php
    <?php class ShopTest extends Illuminate\Foundation\Testing\TestCase {
        function testAll($id) {
            $this->actingAs($id)->getJson("api/v1/books/$id?a=b");
            $this->put(route('admin.save', 1));
            $this->call('GET', '/files/a/b');
            $this->post($id->url('/about'));
            $this->artisan('shop:close --now');
            $this->app->get('/about');
        }
    }
""".replace("ELOQUENT", ELOQUENT)
BOOKS, BOOK, LIST = (
    "app/Http/Books.php::Books",
    "app/Models/Book.php::Book",
    "resources/views/books/list.blade.php",
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("laravel"))
    project.write(SHOP)
    assert project.problems == {}
    return project


def own(project, source, relation):
    return {one for one in project.targets(source, relation) if not one.startswith("ext:")}


def test_routes_have_whole_paths_and_handlers(shop):
    assert shop.routes() == {
        "GET /": set(),
        "GET /about": set(),
        "ANY /home": set(),
        **{f"{verb} /ping{end}": {"Ping.__invoke"} for verb in ("GET", "POST") for end in ("", "/{}")},
        "PUT /admin/books/{}": {"Books.update"},
        "GET /admin/shelves/{}/books": {"Books.index"},
        "GET /admin/books/{}": {"Books.show"},
        "GET /files/{}": {"Books.index"},
        "GET /api/v1/books": {"Books.index"},
        "GET /api/v1/books/{}": {"Books.show"},
        "PUT /api/v1/books/{}": {"Books.update"},
        "PATCH /api/v1/books/{}": {"Books.update"},
        "ANY /old/list": {"Books.index"},
        "GET /loop/a": {"Books.index"},
        "GET /loop/b": {"Books.show"},
        "GET /lost": {"Books.index"},
    }
    signatures = {node["signature"] for node in shop.nodes.values() if node["kind"] == "route"}
    assert signatures >= {
        "/admin/shelves/{}/books named admin.shelves.books.index",
        "/admin/books/{} named admin.books.show",
        "/old/list named old",
        "/ping/{int}",
        "/loop/b named loop.b",
        "/lost (not included)",
    }


def test_a_route_leads_to_middleware_views_and_tables(shop):
    assert "app/Http/Staff.php::Staff.handle" in shop.targets("routes/nested.php::GET /admin/books/{}")
    assert "app/Http/Staff.php::Staff.handle" in shop.targets("routes/api.php::GET /api/v1/books")
    assert shop.targets("routes/nested.php::GET /admin/books/{}", "reads") == {"table:books"}
    assert shop.targets("routes/web.php::GET /") == {LIST, f"{BOOK}.scopeVisible", "table:books"}
    assert shop.targets("routes/web.php::GET /about") == {"resources/views/layout.blade.php"}


def test_requests_and_names_lead_to_routes(shop):
    assert shop.targets("tests/ShopTest.php::ShopTest.testAll", "requests") == {
        "routes/api.php::GET /api/v1/books/{}",
        "routes/web.php::PUT /admin/books/{}",
        "routes/web.php::GET /files/{}",
    }
    uses = shop.uses("tests/ShopTest.php")
    assert (uses["POST {}"], uses["shop:close"]) == (set(), {"app/Close.php::Close.handle"})
    assert shop.uses("app/Http/Ping.php") == {"home": {"routes/web.php::GET /"}}
    assert "home" not in shop.uses("app/Http/Books.php")


def test_models_and_migrations_lead_to_tables(shop):
    assert own(shop, BOOK, "references") == {"table:books", "table:books::title"}
    assert own(shop, "app/Models/Category.php::Category", "references") == {"table:categories"}
    columns = ("id", "title", "person_id", "created_at", "updated_at")
    assert shop.targets("database/migrations/2020_books.php::class@anonymous.up", "writes") == {
        *("table:books", "table:authors", "table:authors::name"),
        *[f"table:books::{name}" for name in columns],
    }


def test_queries_keep_their_model(shop):
    assert own(shop, f"{BOOKS}.index", "calls") == {f"{BOOK}.author", "app/Models/Person.php::Person.greet"}
    assert shop.targets(f"{BOOKS}.index", "reads") == {"table:books", "table:books::title", "table:authors"}
    assert own(shop, f"{BOOKS}.show", "calls") == {f"{BOOK}.getLoudTitleAttribute"}
    assert shop.targets(f"{BOOKS}.update", "writes") == {
        *("table:books", "table:books::title", "table:book_category", "table:authors")
    }
    possible = [one for one in shop.calls("app/Http/Books.php") if one.name == "scopeVisible"]
    assert [(one.source, one.targets) for one in possible] == [(f"{BOOKS}.vague", ())]


def test_facades_jobs_and_events_reach_their_classes(shop):
    assert own(shop, f"{BOOKS}.buy", "calls") == {
        *("app/Cart.php::Cart.add", "app/Cart.php::Cart.clear", "app/Sold.php::Sold"),
        *("app/Listeners/Thank.php::Thank.handle", "app/Reindex.php::Reindex.handle"),
    }
    assert [one.id for one in shop.sites("app/Provider.php").entry_points] == [
        "app/Provider.php::Provider.register"
    ]


def test_a_template_leads_to_views_components_routes_and_code(shop):
    assert shop.uses(LIST) == {
        "layout": {"resources/views/layout.blade.php"},
        "books.row": {"resources/views/books/row.blade.php"},
        "x-form.input": {"resources/views/components/form/input.blade.php"},
        "x-big-alert": {"app/View/Components/BigAlert.php::BigAlert"},
        "admin.save": {"routes/web.php::PUT /admin/books/{}"},
        "Book->author": {f"{BOOK}.author"},
    }
    assert shop.edge(LIST, "app/Models/Person.php::Person.greet", "calls")["source_location"] == "L6"
    assert "app/Cart.php::Cart.add" in shop.targets(LIST, "calls")
    assert shop.targets("resources/views/books/row.blade.php") == set()


def test_an_edit_relinks_what_it_concerns_and_review_finds_what_is_lost(repo):
    repo.commit(SHOP)
    repo.update()
    assert repo.edit("app/Http/Books.php", "'rank'", "'title'").relinked == 1
    repo.put({"database/migrations/2021_drop.php": DROP_TITLE})
    (repo.root / "resources/views/books/row.blade.php").unlink()
    for path, old, new in [
        ("routes/web.php", "name('home')", "name('start')"),
        ("app/Http/Books.php", "function show", "function one"),
        ("app/Models/Book.php", "scopeVisible", "scopeShown"),
    ]:
        repo.put({path: (repo.root / path).read_text().replace(old, new)})
    report = repo.run("review", "--base", "HEAD", "--working-tree", "--all", status=1).stdout
    for lost in (
        "view books.row",
        "route name home",
        "action Books@show",
        "Book.scopeVisible",
        "column `title`",
    ):
        assert lost in report, report


DROP_TITLE = r"""<?php return new class extends \Illuminate\Database\Migrations\Migration {
    function up() { Schema::table('books', function ($t) { $t->dropColumn(['title']); }); }
};"""


def test_plurals_and_singulars():
    pairs = (
        "line_item:line_items sales_person:sales_people status:statuses reply:replies half:halves news:news"
    )
    for one, many in [pair.split(":") for pair in pairs.split()]:
        assert (english.plural(one), english.singular(many)) == (many, one)


def test_real_time_facades_and_collected_arrays(project):
    project.write(r"""
        #- composer.json
        {"require": {"laravel/framework": "*"}}
        #- app/Cart.php
        <?php namespace App;
        class Cart { /** @return Cart[] */ function parts() {} function total() {} }
        #- app/use.php
        <?php use Facades\App\Cart;
        collect(Cart::parts())->filter()->map(fn ($part) => $part->total());
    """)
    assert {"app/Cart.php::Cart.parts", "app/Cart.php::Cart.total"} <= project.targets("app/use.php", "calls")
