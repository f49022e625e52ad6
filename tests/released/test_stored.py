"""What the release wrote still opens whole: ids, snapshots, review records and the output folder."""

import gzip
import json
import shutil

import pytest

import graphify
from tests.released.checkout import RELEASED, files_in, read
from tests.released.transcripts import lost_values

SNAPSHOT = json.loads(read("snapshot.json"))
REVIEWS = json.loads(read("reviews.json"))


def by_identity(nodes, edges):
    return {
        "nodes": {node["id"]: node for node in nodes},
        "edges": {f"{edge['source']} {edge['target']} {edge['key']}": edge for edge in edges},
    }


def lost_records(released, checkout):
    """Lists the nodes, edges and attributes of a released graph that the checkout's `graph.json` lacks."""
    graph = json.loads((checkout.root / ".graphify" / "graph.json").read_bytes())
    return lost_values(*(by_identity(each["nodes"], each["links"]) for each in (released, graph)))


def test_the_shop_has_the_recorded_commit_ids(shop):
    assert shop.run("git rev-parse v3").stdout.strip() == SNAPSHOT["provenance"]["revision"]


def test_ids_and_edge_keys_in_every_language(folder):
    folder.put(files_in("projects/languages.txt"))
    graphify.update(folder.root)
    assert lost_records(json.loads(read("languages.graph.json")), folder) == []


def test_every_record_of_a_snapshot_is_read(folder):
    shutil.copy(RELEASED / "snapshot.json", folder.root.parent)
    # Nothing is in the folder, so all that is in the snapshot counts as removed.
    diff = folder.json("diff ../snapshot.json --allow-root-relocation")
    removed = by_identity(diff["nodes"]["removed"], diff["edges"]["removed"])
    assert lost_values(by_identity(SNAPSHOT["nodes"], SNAPSHOT["links"]), removed) == []
    assert (diff["baseline_root"], diff["baseline_revision"]) == (
        SNAPSHOT["provenance"]["root"],
        SNAPSHOT["provenance"]["revision"],
    )


def test_the_diagnostics_of_a_snapshot_are_read(folder):
    (folder.root / "snapshot.json").write_text(read("snapshot.json"), encoding="utf-16")
    checked = folder.json("check snapshot.json --all", status=1)
    found = {(each["kind"], each["file"]) for each in (*checked["errors"], *checked["warnings"])}
    assert {("missing_import", "till.py"), ("partial_file", "half.py")} <= found


def test_a_snapshot_is_still_a_baseline_for_the_same_commit(shop):
    shutil.copy(RELEASED / "snapshot.json", shop.root.parent)
    checked = shop.json("check v3 --baseline ../snapshot.json --new-only --max-removed 0 --no-new-cycles")
    assert checked["baseline"]["comparison_policy"] == "project-id"


@pytest.fixture
def reviewed(shop):
    shutil.copytree(RELEASED / "reviews", shop.root / ".graphify-reviews")
    return shop


def test_review_records_of_every_type_are_read(reviewed):
    types = {json.loads(path.read_bytes())["type"] for path in (RELEASED / "reviews").iterdir()}
    assert types == {"started", "finished", "note", "reasons", "evidence"}
    for command, released in REVIEWS.items():
        done = reviewed.run(command)
        assert "warning" not in done.stderr
        assert lost_values(released, json.loads(done.stdout), command) == []


def test_a_new_review_goes_on_from_the_records(reviewed):
    reviewed.run("git reset -q --hard v3")
    runs = REVIEWS["graphify review --log --json"]
    (failed,) = (run for run in runs["runs"] if run["verdict"] == "fail")
    review = reviewed.json("review", status=1)
    assert (review["range"]["base"], review["retries"]) == (runs["last_reviewed"], failed["id"])
    for record in (RELEASED / "reviews").iterdir():
        assert (reviewed.root / ".graphify-reviews" / record.name).read_bytes() == record.read_bytes()


@pytest.fixture
def built(shop):
    """The shop with the output folder and the cache that the release left at `v2`."""
    output, cache = shop.root / ".graphify", shop.root / ".git" / "graphify" / "cache"
    shutil.rmtree(cache)
    for folder, name in ((output, "graph.db"), (cache, "facts-1.db")):
        folder.mkdir()
        (folder / name).write_bytes(gzip.decompress((RELEASED / "output" / f"{name}.gz").read_bytes()))
    for name in ("graph.json", "manifest.json", "builds.jsonl"):
        shutil.copy(RELEASED / "output" / name, output)
    (output / ".gitignore").write_text("*\n")
    return shop


def test_status_reads_the_commit_from_an_old_ledger(built):
    commit = json.loads(read("output/manifest.json"))["git_head"]
    assert built.json("status")["commit"] == commit


def test_an_update_takes_over_an_old_store(built):
    built.run("graphify update && graphify verify && graphify status --exit-code")
    assert lost_records(json.loads(read("output/graph.json")), built) == []
    output = built.root / ".graphify"
    assert (output / "builds.jsonl").read_text().startswith(read("output/builds.jsonl"))
    released, manifest = (
        json.loads(read("output/manifest.json")),
        json.loads((output / "manifest.json").read_text()),
    )
    documented = {key: released[key] for key in ("format", "git_head", "scope", "files")}
    assert lost_values(documented, manifest) == []
    assert manifest["generation"] >= released["generation"]


def test_a_query_takes_over_an_old_store(built):
    built.run("git reset -q --hard v3")
    assert built.json("find rebate")["matches"][0]["id"] == "prices.py::rebate"
    built.run("graphify verify")


def test_a_comparison_needs_no_update_of_an_old_store(built):
    added = built.json("diff v2 v3")["nodes"]["added"]
    assert "prices.py::rebate" in [node["id"] for node in added]


def test_reading_without_a_refresh_takes_over_an_old_store(built):
    built.run("git reset -q --hard v3")
    assert built.json("find rebate --no-refresh")["matches"][0]["id"] == "prices.py::rebate"


def test_load_takes_over_an_old_store(built):
    built.run("git reset -q --hard v3")
    assert "prices.py::rebate" in graphify.load(built.root)
