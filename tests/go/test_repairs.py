"""Valid Go that the grammar refuses."""


def test_a_function_may_be_called_make(project):
    project.write({"a.go": "package a\nfunc make(n int) int { return make(n - 1) }\nfunc f() { make(2) }\n"})
    assert project.problems == {}
    assert project.targets("a.go::f", "calls") == {"a.go::make"}
