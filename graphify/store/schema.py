"""The tables of the store. They are private: a store of another version is rebuilt, never migrated."""

VERSION = 7

# A blob table has one row, with a checksum, for each file that meets the table's condition. The row is there
# even if its blob is empty, so that a lost row is never taken for an empty one.
HAS_FACTS = "has_facts"
IS_LINKED = "nodes > 0"

FACT_TABLES = (
    "facts",
    "interfaces",
    # A JSON array of the file's keys in `declarers`.
    "declared",
    # The file's string literals and markup, each on its own line.
    "strings",
)
LINK_TABLES = (
    # Lines of `graph.json`.
    "node_chunks",
    "edge_chunks",
    # For each of those lines, hashes of a node's id and label, or of an edge's source and target.
    "node_keys",
    "edge_keys",
    # Hashes of the file's labels, of the other files' nodes that it refers to, and of its unresolved calls.
    "mentions",
    # A JSON array with four strings for each node: its id less the file's, its label, kind and documentation.
    "names",
    # A JSON object: how many unresolved calls there are of each name.
    "unresolved",
    # Call sites and faults, as msgpack.
    "sites",
    # The hashes of the questions that linking the file asked, sorted.
    "questions",
    # A JSON array with the id and kind of each shared node that an edge ends at.
    "shared_uses",
)
BLOB_TABLES = dict.fromkeys(FACT_TABLES, HAS_FACTS) | dict.fromkeys(LINK_TABLES, IS_LINKED)

TABLES = {
    "meta": "(key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "files": """(
        id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE,
        stamp BLOB NOT NULL, hash TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL,
        has_facts INTEGER NOT NULL DEFAULT 0,
        nodes INTEGER NOT NULL DEFAULT 0, edges INTEGER NOT NULL DEFAULT 0,
        link_failure TEXT NOT NULL DEFAULT '')""",
    **dict.fromkeys(BLOB_TABLES, "(file INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)"),
    # `questions`, inverted: who asked what.
    "askers": "(question INTEGER, file INTEGER, PRIMARY KEY (question, file)) WITHOUT ROWID",
    "derived": "(id INTEGER PRIMARY KEY, name TEXT, entries BLOB, questions BLOB, checksum INTEGER)",
    "derived_askers": "(question INTEGER, derived INTEGER, PRIMARY KEY (question, derived)) WITHOUT ROWID",
    # `declared`, inverted.
    "declarers": "(key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID",
    # The ids of all the nodes that files own.
    "owned": "(id TEXT PRIMARY KEY) WITHOUT ROWID",
    # A shared node lives while some file uses it. Its record is a line of `graph.json`.
    "shared": """(
        id TEXT, kind TEXT, uses INTEGER, checksum INTEGER, record BLOB NOT NULL,
        PRIMARY KEY (id, kind)) WITHOUT ROWID""",
}

# A parsed file has a reason if it is only outlined, and that is no problem.
HAS_PROBLEM = "((reason != '' AND status != 'parsed') OR link_failure != '')"

STATEMENTS = (
    *(f"DROP TABLE IF EXISTS {name}" for name in TABLES),
    *(f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()),
    f"CREATE INDEX problems ON files (path) WHERE {HAS_PROBLEM}",
    f"PRAGMA user_version = {VERSION}",
)

# A node that a file owns wins over a shared one of the same id, and an asset over a placeholder.
# No file owns an external's id, which saves most of the searches.
SHARED_NODES = (
    "SELECT CAST(id AS TEXT), min(kind), checksum, CAST(record AS BLOB) FROM shared "
    "WHERE kind = 'external' OR id NOT IN owned GROUP BY id ORDER BY id"
)
