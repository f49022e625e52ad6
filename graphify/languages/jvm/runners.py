"""Writes the commands that run chosen test classes with Maven and Gradle."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.runners import (
    Codebase,
    Command,
    Discovery,
    WantedTest,
    is_below,
    nearest_folder,
    relative,
)
from graphify.toolkit.test_classes import runnable_classes

# The names that Failsafe takes for its own by default.
_INTEGRATION_TEST = re.compile(r"(IT[A-Z]\w*|\w*IT|\w*ITCase)\.(java|kt)")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def maven(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each build. It starts at the top, so that a module gets those that it needs."""
    builds: dict[str, dict[WantedTest, list[str]]] = defaultdict(dict)
    for test in wanted:
        if (module := nearest_folder(codebase, test.path, "pom.xml")) is not None:
            chain = _module_and_aggregators(codebase, module)
            builds[chain[-1]][test] = chain
    for top, chains in builds.items():
        late = [test for test, chain in chains.items() if _is_for_failsafe(codebase, test.path, chain)]
        unit = _patterns(codebase, [test for test in chains if test not in late])
        integration = _patterns(codebase, late)
        if not (unit or integration):
            continue
        words = ["./mvnw" if paths.child(top, "mvnw") in codebase.files else "mvn"]
        words += ["verify" if integration else "test", f"-Dtest={','.join(unit) or 'none'}"]
        if integration:
            words += [f"-Dit.test={','.join(integration)}"]
        modules = sorted({relative(chain[0], top) for chain in chains.values()})
        if modules != ["."]:
            words += ["--fail-at-end", "-am", "-pl", ",".join(f"./{each}" for each in modules)]
        # The modules that are only built have none of these tests. Versions differ in how to allow that.
        if modules != ["."] or not unit:
            words += ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
        if modules != ["."] and integration:
            words += ["-Dfailsafe.failIfNoSpecifiedTests=false", "-Dit.failIfNoSpecifiedTests=false"]
        yield Command(top, tuple(words), list(chains))


def gradle(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each test task. A source set is taken to have a task of its own name."""
    projects = {paths.parent(path) for path in codebase.files if paths.name(path) in _GRADLE_BUILDS}
    tasks: dict[tuple[str, str, str], list[WantedTest]] = defaultdict(list)
    for test in wanted:
        project = nearest_folder(codebase, test.path, *_GRADLE_BUILDS, *_GRADLE_SETTINGS)
        if project is None:
            continue
        top = nearest_folder(codebase, test.path, *_GRADLE_SETTINGS)
        task = "test"
        if place := re.match(r"(?:(.+?)/)??src/(\w+)/(?:java|kotlin)/", relative(test.path, project)):
            project, task = paths.join(project, place[1] or "."), place[2]
        # The tests that all platforms share are run on the JVM.
        task = "jvmTest" if task == "commonTest" else task
        # Android makes a task for each variant, and those of `androidTest` take no filter.
        if task not in ("androidTest", "testFixtures"):
            tasks[project if top is None else top, project, task].append(test)
    for (top, project, task), tests in tasks.items():
        words = ["./gradlew" if paths.child(top, "gradlew") in codebase.files else "gradle"]
        if project != top and not any(is_below(each, project) for each in projects):
            # The settings may give a project any name, so its folder is surer.
            words += ["-p", f"./{relative(project, top)}", task]
        else:
            words += [":".join(["", *(relative(project, top).split("/") if project != top else ()), task])]
        if patterns := _patterns(codebase, tests):
            yield Command(top, (*words, *(word for each in patterns for word in ("--tests", each))), tests)


def _patterns(codebase: Codebase, tests: Sequence[WantedTest]) -> list[str]:
    classes = [each for test in tests for each in runnable_classes(codebase, test.path)]
    return sorted({each.name + end for each in classes for end in ("", "$*")[: 1 + each.has_inner_classes]})


def _module_and_aggregators(codebase: Codebase, module: str) -> list[str]:
    """Returns a module's folder, and then each folder above whose `pom.xml` lists the one before."""
    chain = [module]
    for folder in paths.ancestors(module):
        written = re.findall(r"<(?:module|subproject)>([^<]*)</", _pom(codebase, folder))
        listed = [each.strip().removesuffix("/pom.xml") for each in written]
        if chain[-1] in (paths.join(folder, each) for each in listed):
            chain.append(folder)
    return chain


def _is_for_failsafe(codebase: Codebase, path: str, chain: list[str]) -> bool:
    if not _INTEGRATION_TEST.fullmatch(paths.name(path)):
        return False
    # A plug-in that is only managed, or is in a profile, may not run. Surefire then runs the class.
    optional = re.compile(r"(?s)<(pluginManagement|profiles)>.*?(?:</\1>|\Z)")
    poms = (optional.sub("", _pom(codebase, each)) for each in chain)
    return any("maven-failsafe-plugin" in pom for pom in poms)


def _pom(codebase: Codebase, folder: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", codebase.text(paths.child(folder, "pom.xml")))
