"""Questions about the graph in a store. None reads the whole graph, and none names a language.

Each gives a typed answer, of which the command line, the Python API and the MCP server are three views.
"""
