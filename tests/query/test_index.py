from graphify.store.database import Store
from graphify.store.index import Index


def ask(project, question, keys):
    with Store.read(project.output) as store:
        return getattr(Index(store), question)(keys)


def test_the_index_follows_its_files(project):
    project.write({"a.md": "# Use\n[b](b.md#set-up)", "b.md": "# Set up\n[self](#set-up)", "c.md": "# Use"})
    many = [f"absent{number}" for number in range(9)]
    for others in ([], many):
        assert ask(project, "defining", ["Use", *others]) == ["a.md", "c.md"]
        assert ask(project, "referring", ["b.md#set-up", *others]) == ["a.md"]
        assert ask(project, "referring", ["Use", *others]) == []

    project.write({"a.md": "# Other"})
    project.delete("c.md")
    assert ask(project, "defining", ["Use"]) == []
    assert ask(project, "referring", ["b.md#set-up"]) == []
