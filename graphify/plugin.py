"""All that a plug-in is written with. These names stay compatible while `API_VERSION` stays the same."""

from graphify.languages.python.resolution.outside import Types as PythonTypes
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.errors import Skip
from graphify.model.facts import Definition, Facts
from graphify.model.formats import Conventions, Format
from graphify.model.frameworks import HOLE, Framework, Pass
from graphify.model.ids import Target, external, file_id, symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.model.plugins import API_VERSION, Plugin
from graphify.model.settings import Limits
from graphify.model.suites import SuiteConventions
from graphify.toolkit.fingerprint import digest as fingerprint
from graphify.toolkit.passes import ParsedFile
from graphify.toolkit.reading.code import Returns
from graphify.toolkit.web.routes import Route, link_request

__all__ = [
    "API_VERSION",
    "HOLE",
    "Code",
    "Conventions",
    "Definition",
    "Expression",
    "Facts",
    "Format",
    "Framework",
    "Invocation",
    "Limits",
    "Links",
    "Lookup",
    "ParsedFile",
    "Pass",
    "Plugin",
    "PythonTypes",
    "Returns",
    "Route",
    "Skip",
    "SourceFile",
    "SuiteConventions",
    "Symbol",
    "Target",
    "derived_table",
    "external",
    "file_id",
    "fingerprint",
    "link_request",
    "symbol_id",
]
