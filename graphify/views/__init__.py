"""The whole graph for people and for other tools: a report, a page for the browser, and exports.

Output is a function of the graph alone, and text from the scanned code stays text in every format.
"""
