"""A partial class over many files: what it resolves to, and how much work it takes to keep up to date."""

import pytest

from graphify.engine.lookup import RecordingLookup
from tests.scenario import Project

PARTS = 12


def part(number, members=""):
    """Each part repeats the base, and calls the part before it and an inherited method."""
    body = f"void M{number}() {{ M{max(number - 1, 0)}(); Inherited(); }} {members}"
    return {f"Client{number}.cs": f"namespace N; partial class Client : Base {{ {body} }}"}


def client(count):
    """Gives a class of `count` parts, and as many files that use it."""
    files = {
        "App.csproj": "<Project />",
        "Base.cs": "namespace N; class Base { public void Inherited() { } }",
    }
    for number in range(count):
        files |= part(number)
        files[f"Use{number}.cs"] = f"namespace N; class Use{number} {{ void M(Client c) => c.Inherited(); }}"
    return files


@pytest.fixture
def large(project):
    project.write(client(PARTS))
    return project


def test_parts_share_members_and_bases(large):
    assert large.targets("Client5.cs::Client.M5()", "calls") == {
        "Client4.cs::Client.M4()",
        "Base.cs::Base.Inherited()",
    }
    assert large.targets("Use5.cs::Use5.M(Client)", "references") == {"Client0.cs::Client"}


def test_one_more_part_relinks_only_itself(large):
    assert large.write(part(PARTS)).relinked == 1


def test_one_more_member_relinks_only_its_part_and_its_callers(large):
    large.write(part(3, "void Early() => Late();"))
    assert large.write(part(7, "void Unused() { }")).relinked == 1
    assert large.write(part(8, "void Late() { }")).relinked == 2
    assert large.targets("Client3.cs::Client.Early()", "calls") == {"Client8.cs::Client.Late()"}


def test_a_new_main_part_takes_the_edges_to_the_type(large):
    large.write({"Client.cs": "namespace N; partial class Client { }"})
    assert large.targets("Use5.cs::Use5.M(Client)", "references") == {"Client.cs::Client"}


def test_a_base_in_one_part_serves_the_others(project):
    project.write(
        {
            "A.cs": "partial class A : I { void M() => Inherited(); }",
            "A.More.cs": "partial class A : A.Inner { public class Inner { public void Inherited() { } } }",
            "I.cs": "interface I { }",
        }
    )
    assert project.targets("A.cs::A.M()", "calls") == {"A.More.cs::A.Inner.Inherited()"}
    project.edit("A.More.cs", " : A.Inner", "")
    assert project.targets("A.cs::A.M()", "calls") == {"A.cs::A.Inherited"}


def test_recorded_questions_grow_in_step_with_the_parts(tmp_path, monkeypatch):
    take, counts = RecordingLookup.take_questions, []

    def counting(lookup):
        questions = take(lookup)
        counts[-1] += len(questions)
        return questions

    monkeypatch.setattr(RecordingLookup, "take_questions", counting)
    for count in (4, 8, 12):
        counts.append(0)
        Project(tmp_path / str(count)).write(client(count))
    assert counts[2] - counts[1] == counts[1] - counts[0] > 0
