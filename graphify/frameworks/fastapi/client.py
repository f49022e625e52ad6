"""Links the requests of the test client to their routes."""

from graphify.frameworks.fastapi import METHODS
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.routes import link_request


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*METHODS):
        if call.is_of("fastapi", f"TestClient.{call.name}"):
            for url in call.argument(0, "url").texts():
                link_request(file.lookup, call.source, call.name.upper(), url, call.line, links)
