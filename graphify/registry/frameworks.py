"""The list of frameworks: each folder of `graphify/frameworks/` describes one, as its `FRAMEWORK`."""

import os
from functools import cache
from typing import Any

import graphify.frameworks
from graphify.model.formats import Format
from graphify.model.frameworks import Framework, Interests, load
from graphify.registry.plugins.active import cached_by_plugins, in_use


@cached_by_plugins
def all_frameworks() -> tuple[Framework, ...]:
    """Returns our frameworks, and then those of the plug-ins in use."""
    return (*own_frameworks(), *(framework for loaded in in_use() for framework in loaded.plugin.frameworks))


@cache
def own_frameworks() -> tuple[Framework, ...]:
    folder = os.path.dirname(graphify.frameworks.__file__)
    names = [name for name in os.listdir(folder) if os.path.isfile(os.path.join(folder, name, "__init__.py"))]
    return tuple([load(f"graphify.frameworks.{name}:FRAMEWORK") for name in sorted(names)])


@cached_by_plugins
def interests_of(language: str) -> Interests:
    """Returns what the frameworks ask of a language's extractor."""
    frameworks = [framework for framework in all_frameworks() if language in framework.languages]
    packages: dict[str, tuple[str, ...]] = {}
    for framework in frameworks:
        for package in framework.packages:
            packages[package] = (*packages.get(package, ()), framework.name)
    shared = frozenset([name for framework in frameworks for name in framework.shared])
    literals = shared.union(*[framework.literals for framework in frameworks])
    variables = frozenset([name for framework in frameworks for name in framework.variables])
    extractors = {one.name: one.own_pass.extractor for one in frameworks if one.own_pass}
    results = frozenset([name for framework in frameworks for name in framework.results])
    method_calls = tuple([one.method_calls for one in frameworks if one.method_calls])
    by_words = tuple(
        [(tuple(map(bytes.lower, one.words)), (*one.literals, *one.shared)) for one in frameworks]
    )
    passed_on = tuple([word for one in frameworks for word in one.passed_on])
    return Interests(
        packages, literals, shared, variables, extractors, results, method_calls, by_words, passed_on
    )


def interests_for(format: Format) -> Interests:
    """Returns what the frameworks ask of a format's extractor."""
    if format.is_markup:
        extractors = {one.name: one.markup.extractor for one in all_frameworks() if one.markup}
        return interests_of("")._replace(extractors=extractors)
    return interests_of(format.manifest_of or format.framework_language)


@cached_by_plugins
def embedding_words(language: str) -> tuple[bytes, ...]:
    """Returns the words that make a framework's own pass load a second parser."""
    passes = [one.own_pass for one in all_frameworks() if language in one.languages and one.own_pass]
    return tuple([word for own_pass in passes for word in own_pass.embeds])


def data_flow_reader(language: str) -> Any:
    """Loads the `Framework.data_flow` for a language, or returns None if it has none."""
    readers = (one.data_flow for one in all_frameworks() if language in one.languages and one.data_flow)
    return next(map(load, readers), None)


@cached_by_plugins
def types_of(language: str, package: str) -> tuple[Any, ...]:
    """Loads the descriptions of an outside package's types."""
    frameworks = [one for one in all_frameworks() if language in one.languages and package in one.packages]
    return tuple([load(name) for framework in frameworks for name in framework.types])
