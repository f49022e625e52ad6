"""Links one Django template to the templates, libraries, tags, filters and URL names that it uses."""

import re

from graphify.frameworks.django.names import link_name
from graphify.frameworks.django.templates.libraries import library_named, registered
from graphify.frameworks.django.templates.loaders import engine_of, finder_for
from graphify.languages.templates.edges import link_inclusion
from graphify.languages.templates.formats import JINJA_PATH
from graphify.languages.templates.records import Load, Template, Use
from graphify.model.links import Links

# What Django itself has, with or without a `{% load %}`. The words inside a tag, such as `else`, count too.
_WORDS = {
    "tag": """
        autoescape block blocktrans blocktranslate cache csrf_token cycle debug elif else empty firstof for
        get_available_languages get_current_language get_current_language_bidi get_current_timezone
        get_language_info get_language_info_list get_media_prefix get_static_prefix if ifchanged language
        localize localtime lorem now partial partialdef plural querystring regroup resetcycle spaceless static
        templatetag timezone trans translate url widthratio with
    """,
    "filter": """
        add addslashes apnumber capfirst center cut date default default_if_none dictsort dictsortreversed
        divisibleby escape escapejs escapeseq filesizeformat first floatformat force_escape get_digit intcomma
        intword iriencode join json_script language_bidi language_name language_name_local
        language_name_translated last length linebreaks linebreaksbr linenumbers ljust localize localtime
        lower make_list naturalday naturaltime ordinal phone2numeric pluralize pprint random rjust safe
        safeseq slice slugify stringformat striptags time timesince timeuntil timezone title truncatechars
        truncatechars_html truncatewords truncatewords_html unlocalize unordered_list upper urlencode urlize
        urlizetrunc utc wordcount wordwrap yesno
    """,
}
_BUILT_IN = {kind: frozenset(words.split()) for kind, words in _WORDS.items()}
_BUILT_IN_LIBRARIES = ("cache", "humanize", "i18n", "l10n", "static", "tz")
_URL_TAGS = ("url", "host_url")


def link(template: Template, links: Links) -> None:
    lookup, path, body = template.lookup, template.path, template.body
    is_jinja = body.has_jinja_syntax or re.search(JINJA_PATH, path)
    if is_jinja and any(one.name == "jinja" for one in lookup.frameworks()):
        return
    finder = finder_for(lookup, path)
    for inclusion in body.inclusions:
        link_inclusion(template, inclusion, finder, links)
    loads = [(Load("", 0), module) for module in engine_of(lookup, path).builtins]
    outside = []
    for load in body.loads:
        module = library_named(lookup, load.library, path)
        if module or load.library not in _BUILT_IN_LIBRARIES:
            targets = [lookup.file_target(module)] if module else []
            links.use(template.source(), "template library", load.library, load.line, targets)
            loads += [(load, module)] if module else []
            outside += [] if module else [load]
    for use in body.uses:
        if use.kind == "tag" and use.name in _URL_TAGS and use.argument:
            link_name(lookup, template.source(), use.argument, use.line, links)
        if use.kind in _BUILT_IN:
            _link_use(template, use, loads, any(load.gives(use) for load in outside), links)


def _link_use(
    template: Template, use: Use, loads: list[tuple[Load, str]], may_be_outside: bool, links: Links
) -> None:
    """Links a tag or a filter to its function, in the last library that has it."""
    modules = [module for load, module in reversed(loads) if load.gives(use)]
    found = (registered(template.lookup, module, use.kind, use.name) for module in modules)
    functions = next((one for one in found if one is not None), None)
    is_end = use.kind == "tag" and use.name.startswith("end")
    if functions is None and (is_end or use.name in _BUILT_IN[use.kind]):
        return
    targets = [target for function in functions or () for target in function.targets]
    doubt = "a library from outside may have it" if may_be_outside else ""
    if functions is not None and not targets:
        doubt = "it is registered, and its function is not known"
    links.use(template.source(), f"template {use.kind}", use.name, use.line, targets, "calls", doubt=doubt)
