"""What is kept on disk, and the only code that knows its tables or the text of `graph.json`.

All of it is derived, and can be rebuilt from the sources. A file's links go in through `encoding.encode_file`
and `Transaction`, and the graph comes out through `reader.GraphReader`.

Each file's nodes and edges are kept as finished lines of `graph.json`, beside hashes that say which line
holds what. Every edit writes `graph.json` again, and joining lines is five times quicker than encoding it
from msgpack, and twelve times quicker than from a row per edge. The hashes let a query decode only the lines
that it needs. The standard library is quick enough for those, and importing msgspec costs more than most
queries do.
"""
