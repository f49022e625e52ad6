"""Sorts files by what they can do to a program. A search asks of each many times, so answers are kept."""

import re
from functools import lru_cache
from typing import Literal

from graphify.model import paths
from graphify.registry.conventions import is_test_file, is_test_setup
from graphify.registry.plugins.active import cached_by_plugins

# `code` is in a language or a template syntax that we do not read. `data` is any other file that a
# program may load, such as settings, and whatever we do not know. `prose` and `media` name no code.
Purpose = Literal["code", "data", "prose", "media"]

_LANGUAGES = """
    adb ads asm awk bas bash bat bzl cbl clj cljc cljs cmake cmd cob coffee cr csx cu cuh d dart el elm
    erl ex exs f f90 f95 fish fs fsi fsx gd gemspec gleam glsl gql gradle graphql groovy hlsl hrl hs hx ino
    ipynb jl kt kts lisp lua m m4 mk ml mli mm nim nix pas php pl pm ps1 psm1 purs pxd pyx qml r
    rake rb rkt ru s scala scm sh sol sv swift tcl tf thrift v vala vb vbs vhd vhdl vim wgsl zig zsh
"""
_TEMPLATES = """
    ascx aspx axaml cshtml eex ejs erb ftl gohtml haml handlebars hbs heex htm html j2 jbuilder jinja jinja2
    jsp liquid mako mustache njk phtml pug razor slim tera tmpl tpl twig vm xaml xhtml xsl xslt
"""
_PROSE = "adoc asciidoc markdown md org pod rdoc rst tex textile"
_MEDIA = """
    7z a avif bin bmp bz2 class dll dylib eot exe flac gif gz icns ico jar jpeg jpg map mo mov mp3 mp4 o ogg
    otf pdf png po pot psd pyc so svg tar tgz tif tiff ttf wasm wav webm webp whl woff woff2 xcf xz zip zst
"""
_LANGUAGE_SUFFIXES = frozenset(_LANGUAGES.split())
_BY_SUFFIX: dict[str, Purpose] = {
    **dict.fromkeys((_LANGUAGES + _TEMPLATES).split(), "code"),
    **dict.fromkeys(_PROSE.split(), "prose"),
    **dict.fromkeys(_MEDIA.split(), "media"),
}
# A `.txt` file may be anything, such as `requirements.txt`. It is prose under these names, or among the docs.
_PROSE_FILE = re.compile(
    r"(^|/)(authors|changelog|changes|contributing|contributors|copying|copyright|history|licen[cs]e|news"
    r"|notice|readme|thanks)([-_][\w-]+)?(\.txt)?$|(^|/)docs?/(?!.*requirements).*\.txt$",
    re.IGNORECASE,
)
_TRANSLATIONS = re.compile(
    r"(^|/)(_?locales?|langs?|languages|i18n|l10n|messages|translations?)/([^/]+/)*?"
    r"[a-z]{2}([-_][A-Za-z]{2,4}){0,2}(/[^/]+)?\.(json|ya?ml)$"
)


@cached_by_plugins
def is_run_by_tests(path: str, language: str) -> bool:
    """Tells whether a test runner collects or loads the file."""
    return is_test_file(path, language) or is_test_setup(path)


@lru_cache(maxsize=1 << 14)
def is_style_sheet(path: str) -> bool:
    """Tells whether a file holds styles, which can name other files and no definition."""
    return kind_of(path) in (".css", ".less", ".sass", ".scss", ".styl")


@lru_cache(maxsize=1 << 14)
def holds_translations(path: str) -> bool:
    """Tells whether a file holds messages for people, as `locales/de.json` does. Its words name no code."""
    return bool(_TRANSLATIONS.search(path))


def kind_of(path: str) -> str:
    """Returns the file's suffix in lower case, such as `.rb`, or its name if it has none."""
    name = paths.name(path)
    stem, _, suffix = name.rpartition(".")
    return f".{suffix.lower()}" if stem else name


def has_suffix_of_language(path: str) -> bool:
    """Tells whether a file's suffix is that of a programming language, as opposed to a template syntax."""
    return paths.suffix(path)[1:] in _LANGUAGE_SUFFIXES


def has_inert_suffix(path: str) -> bool:
    """Tells quickly of most prose and media that they are such."""
    _, dot, suffix = path.rpartition(".")
    return bool(dot) and _BY_SUFFIX.get(suffix, "code") != "code"


def purpose_of(path: str) -> Purpose:
    kind = kind_of(path)
    known = _BY_SUFFIX.get(kind[1:]) if kind.startswith(".") else None
    return known or ("prose" if _PROSE_FILE.search(path) else "data")
