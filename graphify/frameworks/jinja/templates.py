"""Links one Jinja template to the templates, macros, filters, tests, globals and URL names that it uses."""

import re

from msgspec.msgpack import Decoder

from graphify.frameworks.jinja.environment import registered
from graphify.frameworks.jinja.loaders import all_loaders, finder_for
from graphify.languages.templates.edges import link_inclusion
from graphify.languages.templates.formats import JINJA_PATH, LANGUAGE
from graphify.languages.templates.records import MACRO, Template, Use
from graphify.model import ids, paths
from graphify.model.links import Links
from graphify.toolkit.web import routes

_FLAG = Decoder(bool)
# What Jinja, its i18n extension and Flask give every template.
_WORDS = {
    "filter": """
        abs attr batch capitalize center count d default dictsort e escape filesizeformat first float
        forceescape format groupby indent int items join last length list lower map max min pprint random
        reject rejectattr replace reverse round safe select selectattr slice sort string striptags sum title
        tojson trim truncate unique upper urlencode urlize wordcount wordwrap xmlattr
    """,
    "test": """
        None boolean callable defined divisibleby eq escaped even false filter float ge gt integer iterable le
        lower lt mapping ne none number odd sameas sequence string test true undefined upper
    """,
    "global": """
        _ caller cycler dict get_flashed_messages gettext joiner lipsum loop namespace ngettext range super
    """,
}
_BUILT_IN = {kind: frozenset(words.split()) for kind, words in _WORDS.items()}
# The frameworks whose routes `url_for` names.
_WITH_URL_FOR = ("flask", "fastapi")
# Maps a name in a template to the templates that it is imported from, and to its macro there or "".
_Imports = dict[str, tuple[list[str], str]]


def link(template: Template, links: Links) -> None:
    if not _is_jinjas(template):
        return
    finder = finder_for(template.lookup, template.path)
    imports: _Imports = {name: ([template.path], name) for name in template.body.macros}
    for inclusion in template.body.inclusions:
        found = link_inclusion(template, inclusion, finder, links)
        imports |= {name: (found, macro) for name, macro in inclusion.binds}
    for use in template.body.uses:
        first, _, rest = use.name.partition(".")
        if use.kind == "call" and first in imports:
            homes, macro = imports[first]
            if bool(macro) != bool(rest):
                _link_macro(template, use, homes, macro or rest, links)
        elif use.kind == "call" and use.name in ("url_for", "request.url_for"):
            _link_url(template, use, links)
        elif use.kind != "tag" and not rest:
            _link_registered(template, use, links)


def _is_jinjas(template: Template) -> bool:
    """Tells a Jinja template from one of another engine that the project also has."""
    lookup, path, body = template.lookup, template.path, template.body
    if len(lookup.frameworks(LANGUAGE)) == 1 or body.has_jinja_syntax or re.search(JINJA_PATH, path):
        return True
    return not body.loads and any(one.folder in paths.ancestors(path) for one in all_loaders(lookup))


def _link_macro(template: Template, use: Use, homes: list[str], macro: str, links: Links) -> None:
    having = [home for home in homes if template.lookup.entry(home, MACRO + macro, _FLAG)]
    targets = [ids.Target(ids.symbol_id(home, macro)) for home in having]
    doubt = "" if homes and all(map(template.lookup.is_parsed, homes)) else "its template is not read"
    links.use(
        template.source(use.holder), "macro", macro, use.line, targets, "calls", len(targets) > 1, doubt
    )


def _link_url(template: Template, use: Use, links: Links) -> None:
    """Links a whole endpoint. One that starts with a dot depends on the request, and `static` is Flask's."""
    name, lookup = use.argument, template.lookup
    frameworks = [one.name for one in lookup.frameworks() if one.name in _WITH_URL_FOR]
    if frameworks and name and not name.startswith(".") and name.rpartition(".")[2] != "static":
        targets = [target for framework in frameworks for target in routes.named(lookup, framework, name)]
        links.use(template.source(use.holder), "URL name", name, use.line, targets)


def _link_registered(template: Template, use: Use, links: Links) -> None:
    kind = "global" if use.kind == "call" else use.kind
    symbols = registered(template.lookup, kind, use.name, template.path)
    if symbols is None and use.name in _BUILT_IN[kind]:
        return
    targets = [target for symbol in symbols or () for target in symbol.targets]
    doubt = "a view or a context processor may supply it" if kind == "global" else ""
    if symbols is not None and not targets:
        doubt = "it is registered, and its function is not known"
    source = template.source(use.holder)
    links.use(source, f"template {kind}", use.name, use.line, targets, "calls", len(targets) > 1, doubt)
