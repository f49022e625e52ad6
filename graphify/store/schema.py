"""The tables of the store. They are private: a store of another version is rebuilt, never migrated."""

VERSION = 5

# Each holds one blob for each file, with its checksum.
_INDEX_TABLES = ("mentions", "unresolved", "names")
BLOB_TABLES = ("facts", "interfaces", "node_chunks", "edge_chunks", "sites", "questions", *_INDEX_TABLES)

TABLES = {
    "meta": "(key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "files": """(
        id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE,
        stamp BLOB NOT NULL, hash TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL,
        nodes INTEGER NOT NULL DEFAULT 0, edges INTEGER NOT NULL DEFAULT 0,
        link_failure TEXT NOT NULL DEFAULT '')""",
    **dict.fromkeys(BLOB_TABLES, "(file INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)"),
    # `questions`, inverted: who asked what.
    "askers": "(question INTEGER, file INTEGER, PRIMARY KEY (question, file)) WITHOUT ROWID",
    "derived": "(id INTEGER PRIMARY KEY, name TEXT, entries BLOB, questions BLOB, checksum INTEGER)",
    "derived_askers": "(question INTEGER, derived INTEGER, PRIMARY KEY (question, derived)) WITHOUT ROWID",
    "declarers": "(key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID",
    "owned": "(id TEXT PRIMARY KEY) WITHOUT ROWID",
    # A shared node lives while it has uses.
    "shared": "(id TEXT, kind TEXT, uses INTEGER, record BLOB, PRIMARY KEY (id, kind)) WITHOUT ROWID",
    "shared_uses": "(file INTEGER, id TEXT, kind TEXT, PRIMARY KEY (file, id, kind)) WITHOUT ROWID",
}

HAS_PROBLEM = "(reason || link_failure) != ''"

STATEMENTS = (
    *(f"DROP TABLE IF EXISTS {name}" for name in TABLES),
    *(f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()),
    "CREATE INDEX declarers_by_file ON declarers (file)",
    f"CREATE INDEX problems ON files (path) WHERE {HAS_PROBLEM}",
    f"PRAGMA user_version = {VERSION}",
)

# A node that a file owns wins over a shared one of the same id, and an asset over a placeholder.
SHARED_NODES = "SELECT min(kind), record FROM shared WHERE id NOT IN owned GROUP BY id ORDER BY id"
