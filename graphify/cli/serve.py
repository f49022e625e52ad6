"""`graphify serve`."""

import argparse
from importlib.util import find_spec

from graphify.model.errors import GraphifyError
from graphify.sources.root import find_root


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Needs the `mcp` extra. An editor or an agent starts this command; it is not run by hand."


def run(arguments: argparse.Namespace) -> int:
    root = find_root(arguments.root)
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise GraphifyError(
            "serve needs version 2 of the MCP SDK; in a clone of graphify, run `pip install '.[mcp]'`"
        )

    from graphify.server.tools import serve

    serve(root)
    return 0
