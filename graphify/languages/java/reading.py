"""What the names in recorded Java code mean, for frameworks."""

from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.records import WILDCARD
from graphify.toolkit.typed.types import Place

from .names import is_project_package
from .rules import Java


class JavaCode(TypedCode):
    language = "java"

    def rules(self, path: str) -> Java:
        return Java(self.lookup)

    def opened_namespaces(self, place: Place) -> list[str]:
        rules = self.rules(place.path)
        packages = [".".join(one.parts) for one in rules.index.imports(place.path, WILDCARD) if not one.flags]
        return [package for package in packages if not is_project_package(rules, package)]
