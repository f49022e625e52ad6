"""The list of frameworks: each folder of `graphify/frameworks/` describes one, as its `FRAMEWORK`."""

import os
from functools import cache
from typing import Any

import graphify.frameworks
from graphify.model.frameworks import Framework, Interests, load


@cache
def all_frameworks() -> tuple[Framework, ...]:
    folder = os.path.dirname(graphify.frameworks.__file__)
    names = [name for name in os.listdir(folder) if os.path.isfile(os.path.join(folder, name, "__init__.py"))]
    return tuple([load(f"graphify.frameworks.{name}:FRAMEWORK") for name in sorted(names)])


@cache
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
    return Interests(packages, literals, shared, variables)


@cache
def types_of(language: str, package: str) -> tuple[Any, ...]:
    """Loads the descriptions of an outside package's types."""
    frameworks = [one for one in all_frameworks() if language in one.languages and package in one.packages]
    return tuple([load(name) for framework in frameworks for name in framework.types])
