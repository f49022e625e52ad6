"""Walks a project's URL confs from their roots, and lists its routes.

Only derived tables import it, as they are worked out, so that most updates never load it and its parts.
"""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.frameworks.django import admin_site, hooks, patterns, settings, view_classes, views
from graphify.frameworks.django.routers import Routers, routers_in
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup
from graphify.toolkit.web.clients import is_test_code
from graphify.toolkit.web.routes import Route

_MAX_DEPTH = 20
# Confs that include each other many times over could make any number of routes.
_MAX_STEPS = 50_000


class Urls(NamedTuple):
    """What one root, or all of them, lead to."""

    routes: list[Route]
    # The files whose patterns are among them, each with the projects whose declared roots lead to it.
    files: dict[str, list[str]]
    # The namespace and the dotted name of each conf of an installed package. The name is empty for a conf
    # that cannot be told.
    unread: list[tuple[str, str]]


class _Mount(NamedTuple):
    """Where a list of patterns is included."""

    prefix: str = "/"
    # Each starts the names of its routes: `shop:` and the like.
    namespaces: tuple[str, ...] = ("",)
    # The methods of the converters in the prefix.
    runs: tuple[Symbol, ...] = ()
    # The calls of `path` on the way to it.
    trail: tuple[tuple[str, str], ...] = ()
    caveat: str = ""


def routes(code: Code) -> list[Route]:
    return all_urls(code.lookup).routes


def all_urls(lookup: Lookup) -> Urls:
    """Returns what all the URL confs declare. It reads many files, so ask only from a derived table."""
    return lookup.memo(_all_urls, fallback=Urls([], {}, []))


def _all_urls(lookup: Lookup) -> Urls:
    code = lookup.code("python")
    walk = _Walk(code)
    found, reached = [], dict[str, list[str]]()
    for module, projects in _declared_roots(code).items():
        found.append(walk.root(module, _Mount()))
        for path in found[-1].files:
            reached[path] = sorted({*reached.get(path, ()), *projects})
    # A conf that nobody is seen to include is a root, unless an `include` that cannot be read may mean it.
    outer = _Mount(caveat=urls.NOT_INCLUDED if found else "")
    if any(not name for one in found for _, name in one.unread):
        outer = _Mount(f"/{HOLE}", caveat=urls.PREFIX_UNKNOWN)
    others = {
        one.path: walk.root(one, _loose_mount(code, one, outer))
        for one in code.modules_with("urlpatterns")
        if one.path not in reached
    }
    included = {path for root, one in others.items() for path in one.files if path != root}
    found += [one for root, one in others.items() if root not in included]
    return Urls(
        [route for one in found for route in one.routes],
        reached,
        list(dict.fromkeys([conf for one in found for conf in one.unread])),
    )


def _loose_mount(code: Code, conf: Symbol, outer: _Mount) -> _Mount:
    """Returns the mount of a conf that nothing is seen to include. Tests make their own confs the root."""
    names = code.member(conf, "app_name").texts()
    # Where no root is declared, any conf may be it, but for one with a namespace.
    caveat = outer.caveat or urls.NOT_INCLUDED * bool(names)
    return _within(outer, names)._replace(caveat="" if is_test_code(conf.path) else caveat)


def _declared_roots(code: Code) -> dict[Symbol, list[str]]:
    """Returns the modules that `ROOT_URLCONF` and the hosts of django-hosts name, with their projects."""
    named = [
        (code.member(Symbol("module", path), "ROOT_URLCONF"), path)
        for path in settings.modules(code.lookup, "")
    ]
    for module in code.modules_with("host_patterns"):
        listed = code.member(module, "host_patterns")
        items = [*listed.items(), *[one for call in listed.invocations() for one in call.arguments()]]
        hosts = [call for item in items for call in item.invocations() if call.is_of("django_hosts", "host")]
        named += [(call.argument(1, "urlconf"), module.path) for call in hosts]
    roots: dict[Symbol, list[str]] = {}
    for value, path in named:
        for one in [one for name in value.texts() for one in code.find(name, path) if one.kind == "module"]:
            roots.setdefault(one, []).append(settings.project_of(code.lookup, path))
    return roots


def _known_texts(expression: Expression) -> Sequence[str]:
    """Returns the strings that an expression may be. Those with holes count only if there is no other."""
    texts = expression.texts()
    return [text for text in texts if HOLE not in text] or texts or [HOLE]


class _Walk:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._routers = Routers(code)
        self._found = Urls([], {}, [])
        self._steps = 0
        self._converters = {
            name: converter
            for call in code.invocations("register_converter")
            for name in call.argument(1, "type_name").texts()
            for converter in call.argument(0, "converter").symbols()
        }
        self._regexes = patterns.CONVERTERS | {
            name: code.member(converter, "regex").text() or "" for name, converter in self._converters.items()
        }

    def root(self, module: Symbol, mount: _Mount) -> Urls:
        self._found = Urls([], {module.path: []}, [])
        middleware = hooks.middleware(self._code, module.path)
        self._list(self._code.member(module, "urlpatterns"), mount._replace(runs=tuple(middleware)), 0)
        return self._found

    def _list(self, listed: Expression, mount: _Mount, depth: int) -> None:
        """Walks a list of patterns, or whatever gives one."""
        if depth >= _MAX_DEPTH or self._steps >= _MAX_STEPS:
            note_cut("routes: includes of URL confs")
            return
        for item in (listed, *listed.items()):
            self._steps += 1
            for call in item.invocations():
                self._call(call, mount, depth + 1)
            for owner, name in item.selections():
                for router in routers_in(owner) if name == "urls" else ():
                    self._router(router, mount)

    def _call(self, call: Invocation, mount: _Mount, depth: int) -> None:
        if call.is_of("django", "path", "re_path", "url"):
            if (call.path, call.key) not in mount.trail:
                self._pattern(call, mount._replace(trail=(*mount.trail, (call.path, call.key))), depth)
        elif call.is_of("django", "i18n_patterns"):
            is_optional = False in call.argument(None, "prefix_default_language").constants()
            for prefix in [f"{urls.PARAMETER}/", *[""] * is_optional]:
                for one in (*call.arguments(), call.spread()):
                    self._list(one, mount._replace(prefix=mount.prefix + prefix), depth)
        elif call.is_of("rest_framework", "format_suffix_patterns"):
            self._list(call.argument(0, "urlpatterns"), mount, depth)
        elif call.is_of("django", "patterns"):
            for one in call.arguments()[1:]:
                self._list(one, mount, depth)
        elif call.name == "get_urls":
            for router in routers_in(call.receiver()):
                self._router(router, mount)

    def _pattern(self, call: Invocation, mount: _Mount, depth: int) -> None:
        self._found.files[call.path] = []
        view, written = (
            call.argument(1, "view"),
            call.argument(0, "route" if "route" in call.keywords else "regex"),
        )
        # A route may be marked for translation.
        written = next((one.argument(0) for one in written.invocations() if one.is_of("django")), written)
        for text in _known_texts(written):
            is_route = call.is_of("django", "path")
            converters = [
                self._converters[one] for one in patterns.converters_in(text) if one in self._converters
            ]
            runs = (*mount.runs, *hooks.methods(self._code, converters, ("to_python",)))
            for way in [patterns.of_route(text, self._regexes)] if is_route else patterns.of_regex(text):
                inner = mount._replace(prefix=mount.prefix + way, runs=runs)
                if not self._includes(view, call.path, inner, depth):
                    self._view(call, view, inner)

    def _view(self, call: Invocation, view: Expression, mount: _Mount) -> None:
        runs = (*mount.runs, *self._sitemaps(call.argument(2, "kwargs")))
        for name in call.argument(3, "name").texts() or [""]:
            self._add(call, mount._replace(runs=runs), name, views.answers(self._code, view))

    def _sitemaps(self, extra: Expression) -> list[Symbol]:
        """Returns the methods of the sitemaps in a pattern's extra arguments."""
        listed = [one for key, value in extra.entries() if key == "sitemaps" for _, one in value.entries()]
        classes = [of for one in listed for of in (*one.symbols(), *one.types())]
        return hooks.methods(self._code, classes, view_classes.SITEMAP)

    def _router(self, router: Invocation, mount: _Mount) -> None:
        for call, pattern, name, answers in self._routers.urls(router):
            self._found.files[call.path] = []
            self._add(call, mount._replace(prefix=mount.prefix + pattern), name, answers)

    def _add(self, call: Invocation, mount: _Mount, name: str, answers: list[views.Answer]) -> None:
        self._found.routes.extend(
            Route(
                call.path,
                call.key,
                method,
                mount.prefix,
                handlers,
                name and space + name,
                runs + mount.runs,
                mount.caveat,
            )
            for method, handlers, runs in answers
            for space in mount.namespaces
        )

    def _includes(self, view: Expression, path: str, mount: _Mount, depth: int) -> bool:
        """Walks the patterns that a `path` has in place of a view, and tells whether it has any."""
        if includes := [call for call in view.invocations() if call.is_of("django", "include")]:
            for call in includes:
                namespace = call.argument(1, "namespace").texts()
                self._include(call.argument(0, "arg"), namespace, call.path, mount, depth)
        elif view.items():
            self._include(view, (), path, mount, depth)
        elif owners := [owner for owner, name in view.selections() if name == "urls"]:
            classes = [one for of in owners[0].types() for one in (of, *self._code.ancestors(of))]
            if any(one.is_of("django", "site", "AdminSite") for one in (*owners[0].symbols(), *classes)):
                self._admin_site(owners[0].types(), _within(mount, ["admin"]), depth)
        return bool(includes or view.items() or owners)

    def _admin_site(self, sites: Sequence[Symbol], mount: _Mount, depth: int) -> None:
        """Walks the patterns that the project adds to an admin site, by overriding `get_urls`."""
        self._found.unread.extend((space, "django.contrib.admin") for space in mount.namespaces)
        pages = [(f"{app}/{model}/", of) for app, model, of in admin_site.registrations(self._code)]
        for prefix, classes in (("", sites), *pages):
            for method in hooks.methods(self._code, classes, ("get_urls",)):
                self._list(self._code.result_of(method), mount._replace(prefix=mount.prefix + prefix), depth)

    def _include(self, conf: Expression, names: Sequence[str], path: str, mount: _Mount, depth: int) -> None:
        items = conf.items()
        if labels := [text for item in items[1:3] for text in item.texts()]:
            # A tuple of the patterns, the application's name, and perhaps the namespace.
            conf, names = items[0], [*names, *labels]
        named = [
            *conf.symbols(),
            *[one for text in conf.texts() if HOLE not in text for one in self._code.find(text, path)],
        ]
        modules = [one for one in named if one.kind == "module"]
        before = len(self._found.routes), len(self._found.unread)
        for module in modules:
            self._found.files[module.path] = []
            inner = _within(mount, [*names, *self._code.member(module, "app_name").texts()])
            self._list(self._code.member(module, "urlpatterns"), inner, depth)
        if not modules:
            self._list(conf, _within(mount, names), depth)
            if before == (len(self._found.routes), len(self._found.unread)) and not conf.items():
                outside = [one.name for one in named if one.kind in ("outside", "missing")]
                # A setting is no conf: it names one, which may well be the project's.
                outside = [name for name in outside if not name.startswith("django.conf.settings.")]
                spaces = _within(mount, names).namespaces
                self._found.unread.extend((space, name) for space in spaces for name in outside or [""])


def _within(mount: _Mount, names: Sequence[str]) -> _Mount:
    """Returns a mount inside a namespace, which goes by any of these names."""
    spaces = [f"{outer}{name}:" for outer in mount.namespaces for name in dict.fromkeys(names)]
    return mount._replace(namespaces=tuple(spaces)) if spaces else mount
