"""Links each patch to the module, class or function that it replaces."""

import builtins

from graphify.frameworks.mock import FRAMEWORK
from graphify.model.code import Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.dotted_names import link_dotted_name, link_member
from graphify.toolkit.web.clients import is_test_code

# The keywords of `patch.multiple` that name no attribute.
_OPTIONS = ("target", "spec", "create", "spec_set", "autospec", "new_callable")


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*FRAMEWORK.literals) if is_test_code(file.path) else ():
        if not _is_patch(call) or _may_create(call):
            continue
        target = call.argument(0, "target")
        if dotted := target.text():
            for name in [f"{dotted}.{one}" for one in _keywords(call)] or [dotted]:
                # A built-in name may be patched in a module that does not bind it.
                if not hasattr(builtins, name.rpartition(".")[2]) or call.name != "patch":
                    link_dotted_name(file, call, name, links)
        elif call.name != "patch":
            attribute = call.argument(1, "attribute" if call.name == "object" else "name").text()
            for name in _keywords(call) or filter(None, [attribute]):
                _link_attribute(file, call, target, name, links)


def _is_patch(call: Invocation) -> bool:
    if call.name.endswith("attr"):
        receiver = call.receiver()
        return "monkeypatch" in receiver.parameters() or any(
            maker.label == "MonkeyPatch"
            for maker in (
                *receiver.types(),
                *[one for made in receiver.invocations() for one in made.callees()],
            )
        )
    if callees := call.callees():
        return any(
            one.is_of(package) for one in callees for package in ("unittest.mock", "mock", "pytest_mock")
        )
    owners = [call.receiver(), *[owner for owner, name in call.receiver().selections() if name == "patch"]]
    return any(name.endswith("mocker") for owner in owners for name in owner.parameters())


def _may_create(call: Invocation) -> bool:
    if "create" in call.keywords:
        return list(call.argument(None, "create").constants()) != [False]
    return "raising" in call.keywords and list(call.argument(None, "raising").constants()) != [True]


def _keywords(call: Invocation) -> list[str]:
    return [name for name in call.keywords if name not in _OPTIONS] if call.name == "multiple" else []


def _link_attribute(file: SourceFile, call: Invocation, target: Expression, name: str, links: Links) -> None:
    for owner in [one for one in (*target.symbols(), *target.types()) if one.kind in ("module", "class")]:
        if owner.kind == "class" or not hasattr(builtins, name):
            member = file.code.member(owner, name).symbols()
            link_member(file.code, call, f"{owner.label or owner.path}.{name}", [owner], member, links)
