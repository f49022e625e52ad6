"""Links `const Page = lazy(() => import("./Page"))` to the component that it loads."""

from graphify.model.code import PASSES_LOADER, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import lazily_loaded


def link(file: SourceFile, links: Links) -> None:
    """Takes any call in a definition with a component's name, since projects and libraries wrap `lazy`."""
    for call in file.invocations(PASSES_LOADER):
        if call.holder.rpartition(".")[2][:1].isupper() and not call.is_of("react", "useEffect"):
            for symbol in lazily_loaded(file.code, call.argument(0), "default"):
                for target in symbol.targets if symbol.path != file.path else ():
                    links.add(call.source, target, "calls", call.line, inferred=True)
