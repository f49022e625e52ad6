"""Laravel: routes, Eloquent, Blade views, facades, jobs and events."""

from graphify.model.frameworks import Framework, Pass

VERBS = ("get", "post", "put", "patch", "delete", "options")
RESOURCES = (
    *("resource", "apiResource", "resources", "apiResources", "softDeletableResources"),
    *("singleton", "apiSingleton", "singletons", "apiSingletons"),
)
# These answer GET, and name no controller unless it is a fallback's.
PAGES = ("view", "fallback", "inertia", "livewire")
# The calls in `bootstrap/app.php` that add middleware.
ADDING_MIDDLEWARE = ("web", "api", "use", "append", "prepend", "appendToGroup", "prependToGroup")
# The calls that declare routes, and those that may follow one to say more of it.
DECLARING = (*VERBS, *RESOURCES, "any", "match", "redirect", "permanentRedirect", *PAGES)
REFINING = (
    *("name", "prefix", "uses", "middleware", "where", "whereNumber"),
    *("only", "except", "names", "shallow", "creatable", "destroyable"),
)
LOADING = ("group", "require", "withRouting", "loadRoutesFrom")
REQUESTS = (*VERBS, "head", *[f"{verb}Json" for verb in VERBS], "json", "call")
# The calls that take the name of a route first.
ROUTE_NAMERS = (
    *("route", "to_route", "signedRoute", "temporarySignedRoute", "redirectToRoute"),
    *("assertRedirectToRoute", "assertRedirectToSignedRoute", "fromRoute"),
)
# The positions at which each Blade directive takes the name of a view.
DIRECTIVES = {
    **dict.fromkeys(("extends", "extendsFirst", "component", "componentFirst"), (0,)),
    **dict.fromkeys(("include", "includeIf", "includeFirst", "includeIsolated"), (0,)),
    **dict.fromkeys(("includeWhen", "includeUnless"), (1,)),
    "each": (0, 3),
}
RENDERERS = ("view", "make", "markdown", "text", "send", "assertViewIs", "loadView", "Content")
RUNNING_COMMANDS = ("artisan", "call", "callSilent", "callSilently", "queue", "command")
BINDERS = ("bind", "singleton", "scoped", "instance", "alias", "bindIf", "singletonIf")
# Whether each kind of relation gives many models.
RELATIONS = {
    **dict.fromkeys(("hasOne", "belongsTo", "morphOne", "morphTo", "hasOneThrough"), False),
    **dict.fromkeys(("hasMany", "belongsToMany", "morphMany", "hasManyThrough", "morphToMany"), True),
    "morphedByMany": True,
}
SQL_METHODS = ("select", "selectOne", "scalar", "insert", "update", "delete", "statement", "unprepared")
# What a method with one of these for its declared type returns is kept, to tell which model it is of.
_QUERY_TYPES = ("Builder", "Collection", "Relation", *[name[0].upper() + name[1:] for name in RELATIONS])

FRAMEWORK = Framework(
    "laravel",
    languages=("php", "blade"),
    packages=("laravel/framework", "Illuminate"),
    literals=(
        *REQUESTS,
        *ROUTE_NAMERS,
        *DIRECTIVES,
        *RENDERERS,
        *RUNNING_COMMANDS,
        *RELATIONS,
        *SQL_METHODS,
        *_QUERY_TYPES,
        *("tag", "Scope"),
    ),
    shared=(*DECLARING, *REFINING, *LOADING, *BINDERS, *ADDING_MIDDLEWARE, "listen", "loadViewsFrom"),
    results=("getFacadeAccessor", "getTable"),
    words=(
        *(b"illuminate", b"route::", b"route(", b"view(", b"view::", b"db::", b"artisan", b"\\blade\\"),
        *(b"$this->hasone", b"$this->hasmany", b"$this->belongsto", b"$this->morph"),
        *(
            b"actingas",
            b"->assertstatus",
            b"->assertok",
            b"->assertsee",
            b"->assertjson(",
            b"->assertredirect",
        ),
    ),
    types=(f"{__name__}.container:CONTAINER", f"{__name__}.eloquent.types:ELOQUENT"),
    linkers=(
        f"{__name__}.routing.actions:link",
        f"{__name__}.routing.uses:link",
        f"{__name__}.views:link",
        f"{__name__}.eloquent.models:link",
        f"{__name__}.eloquent.queries:link",
        f"{__name__}.commands:link",
        f"{__name__}.events:link",
        f"{__name__}.entry_points:link",
    ),
    routes=f"{__name__}.routing.routes:routes",
    own_pass=Pass(f"{__name__}.extract:extract", f"{__name__}.eloquent.schema:link_migration"),
)
