"""Links a Python name in a string, such as `"shop.mail.send"`, to what it stands for."""

import sys
from collections.abc import Sequence

from graphify.model.code import Code, Invocation, SourceFile, Symbol
from graphify.model.links import Links


def link_dotted_name(file: SourceFile, call: Invocation, name: str, links: Links) -> None:
    """Notes the use of a dotted name.

    It leads to the last part that has a node. So what a module imports from outside leads to that module.
    A name that starts outside is kept with no target, since its module may have been the project's.
    """
    member: Sequence[Symbol] = ()
    prefix = name
    while prefix:
        found = file.code.find(prefix, file.path)
        if any(one.targets or one.kind == "missing" for one in found):
            link_member(file.code, call, name, found, member if prefix != name else found, links)
            return
        member, prefix = found, prefix.rpartition(".")[0]
    if "." in name and name.partition(".")[0] not in sys.stdlib_module_names:
        links.use(call.source, "module", name, call.line, ())


def link_member(
    code: Code, call: Invocation, name: str, owners: Sequence[Symbol], member: Sequence[Symbol], links: Links
) -> None:
    """Notes the use of a member, or of its owner if the member has no node or cannot be seen."""
    classes = [one for one in owners if one.kind == "class"]
    if any(one.kind == "missing" for one in member) or (classes and not member):
        is_open = any(base.kind == "outside" for of in classes for base in code.ancestors(of))
        links.use(call.source, "module", name, call.line, (), doubt="an outside base may supply it" * is_open)
        return
    targets = [target for one in member for target in one.targets]
    links.use(call.source, "module", name, call.line, targets or [t for one in owners for t in one.targets])
