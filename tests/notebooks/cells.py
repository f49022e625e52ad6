"""Writes notebooks for tests."""

import json


def notebook(*cells, output="", kernel="python"):
    """The JSON of a notebook. A cell that starts with `md:` is Markdown."""

    def cell(text):
        if text.startswith("md:"):
            return {"cell_type": "markdown", "metadata": {}, "source": text}
        return {
            "cell_type": "code",
            "execution_count": len(output) or None,
            "metadata": {"collapsed": bool(output)},
            "outputs": [{"output_type": "stream", "text": [output, "\n"]}] * bool(output),
            "source": text.splitlines(keepends=True),
        }

    metadata = {"kernelspec": {"language": kernel}, "language_info": {"version": str(len(output))}}
    return json.dumps({"cells": list(map(cell, cells)), "metadata": metadata, "nbformat": 4}, indent=1)
