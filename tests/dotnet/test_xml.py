"""Project files as editors save them, as merges break them and as attackers write them."""

import pytest

from graphify.model.errors import Skip
from tests.scenario import facts_of

PROJECT = """<?xml version="1.0" encoding="{}"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup>
    <ProjectReference Include="..\\Škoda\\Škoda.csproj"><Name>x</Name></ProjectReference>
  </ItemGroup>
</Project>"""


def facts(data):
    return facts_of("a.csproj", data)


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("utf-8-sig", "utf-8"),
        ("utf-16", "utf-16"),
        ("utf-16", "utf-8"),
        ("utf-16-le", "utf-16"),
        ("utf-16-be", "utf-16"),
        ("utf-8", "utf-16"),
        ("iso-8859-2", "ISO-8859-2"),
        ("utf-8", "windows-nonsense"),
    ],
)
def test_encodings(encoding, declared):
    saved = PROJECT.format(declared).replace("\n", "\r\n").encode(encoding)
    clean = facts(PROJECT.format("utf-8").encode())
    assert facts(saved) == clean and not clean.diagnostic


def test_a_fingerprint_is_blind_to_comments_and_layout():
    fingerprint = facts(b'<Project><A x="1" y="2"/></Project>').fingerprint
    assert facts(b"<Project>\n<!-- c --><A y='2' x='1'></A>\n</Project>").fingerprint == fingerprint
    assert facts(b'<Project><A x="1" y="3"/></Project>').fingerprint != fingerprint


def test_malformed_xml_keeps_what_parsed(project):
    project.write({"A.csproj": '<Project><ItemGroup>\n<PackageReference Include="P" />\n<<<<<<< HEAD\n'})
    assert project.targets("A.csproj", "imports") == {"ext:nuget:P"}
    assert "line 3" in project.problems["A.csproj"]


@pytest.mark.parametrize("name", ["A.csproj", "A.slnx"])
def test_an_entity_bomb_is_skipped(project, name):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    project.write({name: f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><Project>&e12;</Project>'})
    assert "entities" in project.problems[name]
    assert set(project.nodes) == {name}


@pytest.mark.parametrize("opener", [b"<a>" * 10_000, b"<Choose><When>" * 60], ids=["elements", "choices"])
def test_deep_nesting_is_skipped(opener):
    with pytest.raises(Skip, match="nested deeper"):
        facts(b"<Project>" + opener)
