"""Links the methods of MicroProfile's REST clients to the routes that they request."""

from graphify.frameworks.jakarta.routes import METHOD, PATH, REST_CLIENT, method_of
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.jvm import paths, requests
from graphify.toolkit.jvm.annotations import annotated_here, annotation, annotations
from graphify.toolkit.web import clients


def link(file: SourceFile, links: Links) -> None:
    for method, mark in annotated_here(file, METHOD):
        owner = mark.written.enclosing_class()
        if owner and (client := annotation(file.code, [owner], REST_CLIENT)):
            parts = [
                one.text("value") for each in (owner, method) for one in annotations(file.code, each, PATH)
            ]
            url = paths.url_of(clients.joined(client.text("baseUri"), paths.joined(*parts)))
            requests.link_sent(file, mark.written, clients.Sent([method_of(mark)], [url]), links)
