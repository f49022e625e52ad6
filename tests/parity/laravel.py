"""A small Laravel application, in which each file has a few versions that others depend on."""

from hypothesis import strategies as st

_MODEL = r"extends \Illuminate\Database\Eloquent\Model"
_MIGRATION = r"return new class extends \Illuminate\Database\Migrations\Migration { function up() { %s } };"
_FACADE = r"class F extends \Illuminate\Support\Facades\Facade { %s }"
_COMMAND = r"class G extends \Illuminate\Console\Command { public $name = '%s'; function handle() {} }"
_PROVIDER = r"class P extends \Illuminate\Foundation\Support\Providers\EventServiceProvider { %s }"


def _php(*versions, around="%s"):
    return st.sampled_from(
        [f"<?php namespace Shop; use Route, Schema, Event; {around % one}" for one in versions]
    )


FILES = {
    "shop/composer.json": st.sampled_from(['{"require": {"laravel/framework": "*"}}', "{}"]),
    "shop/app/P.php": _php(
        "function boot() { Route::prefix('api')->group(base_path('routes/web.php')); }",
        "function boot() { Route::group(['as' => 'x.'], fn () => require __DIR__ . '/../routes/web.php'); }",
        "protected $listen = [A::class => [C::class]]; public $singletons = ['c' => C::class];",
        "function boot() { $this->app->bind('c', fn () => new A); }",
        "function boot() { $this->loadViewsFrom('../resources/views', 'n'); }",
        around=_PROVIDER,
    ),
    "shop/app/K.php": _php(
        "protected $middlewareAliases = ['m' => C::class];",
        "",
        around=r"class K extends \Illuminate\Foundation\Http\Kernel { %s }",
    ),
    "shop/routes/web.php": _php(
        "Route::resource('as', C::class)->middleware('m');",
        "Route::get('as/{a}', 'Shop\\C@show')->name('as.show'); Route::view('v', 'a');",
        "Route::get('as', function () { return A::live()->get(); }); require 'web.php';",
    ),
    "shop/app/A.php": _php(
        "function bs() { return $this->hasMany(B::class); } function scopeLive($q) {}",
        "protected $table = 'bs'; protected $fillable = ['x']; function getBsAttribute(): B {}",
        "function bs(): HasMany { return $this->bs()->live(); }",
        around=f"class A {_MODEL} {{ %s }}",
    ),
    "shop/app/B.php": _php(f"class B {_MODEL} {{ function go() {{}} }}", "class B extends A {}"),
    "shop/app/F.php": _php(
        "function getFacadeAccessor() { return 'c'; }",
        "function getFacadeAccessor() { return C::class; }",
        around=_FACADE,
    ),
    "shop/app/C.php": _php(
        "function show(A $a) { $a->bs->first()->go(); $a->x; return view('a'); } function handle() {}",
        "function index($q) { A::with('bs')->where('x', 1)->first(); $q->live(); F::show(); event(new A); }",
        r"/** @param B[] $bs */ function index($bs) { \Facades\Shop\B::go(); collect($bs)->first()->go(); }",
        around="class C { %s }",
    ),
    "shop/app/G.php": _php("go", "stop", around=_COMMAND),
    "shop/app/Listeners/L.php": _php("A", "B", around="class L { function handle(%s $event) {} }"),
    "shop/database/migrations/1.php": _php(
        "Schema::create('as', fn ($t) => $t->text('x'));",
        "Schema::create('bs', fn ($t) => $t->id());",
        around=_MIGRATION,
    ),
    "shop/database/migrations/2.php": _php("Schema::rename('as', 'bs');", "", around=_MIGRATION),
    "shop/resources/views/a.blade.php": st.sampled_from(
        ["@include('n::components.b') {{ route('as.show') }}", "<x-b/> {{ \\Shop\\F::index() }}", "@if ("]
    ),
    "shop/resources/views/components/b.blade.php": st.just("@extends('a')"),
    "shop/app/View/Components/B.php": _php("class B { function render() {} }"),
    "shop/tests/T.php": _php(
        "$this->get('/as/1'); $this->get('/api/as'); event(new A); F::show();",
        "$this->artisan('go');",
        around=r"class T extends \Illuminate\Foundation\Testing\TestCase { function testA() { %s } }",
    ),
}
