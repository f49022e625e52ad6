"""Questions about the graph in a store. Most read only the chunks that the index names.

Each gives a typed answer, of which the command line, the Python API and the MCP server are three views.
"""
