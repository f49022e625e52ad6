"""The release, and the version of each published format."""

VERSION = "0.1.0"

GRAPH_FORMAT = 1
MANIFEST_FORMAT = 1
LEDGER_FORMAT = 1
