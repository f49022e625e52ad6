"""How a framework reads PHP, shown with a small one that is made up."""

from graphify.model.frameworks import Framework
from graphify.model.ids import external
from graphify.registry import frameworks
from graphify.toolkit.reading.code import Returns
from graphify.toolkit.typed.library import Library

FRAMEWORK = Framework(
    "acme",
    ("php",),
    ("acme/web", "Acme"),
    literals=("get", "name", "group", "Listens"),
    types=(f"{__name__}:RETURNS", f"{__name__}:LIBRARY"),
    linkers=(f"{__name__}:link",),
)
RETURNS = Returns({"Acme.Route.get": "Acme.Entry"})
LIBRARY = Library("Acme.Model\topen\t\t+query()Query<static>\nAcme.Query<T>\topen\t\twhere()static first()T")


def link(file, links):
    """Notes what it reads as the names of externals."""

    def note(call, *words):
        links.add(call.source, external("read", " ".join(words)), "references", call.line)

    for call in file.invocations("name"):
        for route in call.receiver().invocations() if call.is_of("Acme", "name") else ():
            owner, method = route.argument(1).items()
            (handler,) = file.code.methods(owner.symbols()[0], method.text())
            note(
                call, call.callees()[0].name, call.argument(0).text(), route.argument(0).text(), handler.name
            )
    for call in file.invocations("group"):
        (closure,) = call.argument(None, "routes").symbols()
        note(call, call.argument(0).entry("prefix").text(), str(file.line_span(closure)))
    for call in file.invocations("Listens"):
        note(call, call.callees()[0].name, call.argument(0).symbols()[0].name, call.holder)


APPLICATION = r"""
    #- composer.json
    {"require": {"acme/web": "^1"}}
    #- Book.php
    <?php namespace App;
    class Book extends \Acme\Model {
        const PATH = '/books';
        #[\Acme\Listens(self::class)]
        function show() { static::query()->where()->first()->save(); }
        function save() {}
    }
    #- routes.php
    <?php
    use Acme\Route;
    use App\Book;
    $id = '{id}';
    Route::group(['prefix' => 'v1', 'auth'], routes: function () use ($id) {
        Route::get(Book::PATH . "/$id", [Book::class, 'show'])->name('books.show');
    });
"""


def test_a_framework_reads_chains_closures_arrays_and_classes(project, monkeypatch):
    caches = (frameworks.all_frameworks, frameworks.interests_of, frameworks.types_of)
    own = frameworks.own_frameworks()
    monkeypatch.setattr(frameworks, "own_frameworks", lambda: (*own, FRAMEWORK))
    for cached in caches:
        cached.cache_clear()
    try:
        project.write(APPLICATION)
    finally:
        for cached in caches:
            cached.cache_clear()
    assert {id.removeprefix("ext:read:") for id in project.nodes if id.startswith("ext:read:")} == {
        "Acme.Entry.name books.show /books/{id} Book.show",
        "v1 range(5, 8)",
        "Acme.Listens Book Book.show",
    }
    assert "Book.php::Book.save" in project.targets("Book.php::Book.show", "calls")
