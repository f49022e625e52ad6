"""An endpoint, a task or a patched name that loses what it stood for fails the review."""

import pytest

APP = """from celery import shared_task
from flask import Flask
app = Flask(__name__)
@app.route("/")
def home(): ...
@shared_task(name="sweep")
def clean(): ...
def helper(): ...
"""
FILES = {
    "app.py": APP,
    "links.py": 'from flask import url_for\ndef link():\n    return url_for("home")\n',
    "beat.py": 'SCHEDULE = {"nightly": {"task": "sweep"}}\n',
    "test_app.py": 'from unittest.mock import patch\n@patch("app.helper")\ndef test_it(helper): ...\n',
}


@pytest.mark.parametrize(
    ("name", "place"), [("home", "links.py:3"), ("sweep", "beat.py:1"), ("helper", "test_app.py:2")]
)
def test_a_renamed_name_is_reported_where_it_is_still_used(judged, name, place):
    review = judged(FILES, "#- app.py\n" + APP.replace(name, "other"), ("stale_references",))
    assert [(one.place, one.severity) for one in review.findings["stale_references"]] == [(place, "error")]
