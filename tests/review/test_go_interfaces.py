"""A Go type must have an interface's new method only where it is used as that interface."""

import pytest

SHAPES = """
    #- go.mod
    module example.com/draw
    #- shapes/shapes.go
    package shapes
    type Shape interface { Area() int%s }
    type Solid interface { Shape }
    type Scene struct { Name string; Main Shape; OnAdd func(Shape) }
    func Draw(s Shape) {}
    func DrawAll(scale int, all ...Shape) {}
    func Measure[T Shape](s T) {}
    func (s *Scene) Add(shape Shape) {}
"""
SQUARE = """
    #- square.go
    package draw
    type Square struct {%s}
    func (s *Square) Area() int { return 1 }
    func NewSquare() (*Square, error) { return nil, nil }
"""
USE = """
    #- use.go
    package draw
    import "example.com/draw/shapes"
    func use(square *Square, scene *shapes.Scene, shape shapes.Shape, all []shapes.Shape) {
        %s
    }
"""


USES = [
    "var _ shapes.Shape = &Square{}",
    "var _ shapes.Shape = (*Square)(nil)",
    "var _ shapes.Solid = new(Square)",
    "shape = square",
    "shape, _ = NewSquare()",
    "scene.Main = square",
    "all[0] = square",
    "all = append(all, shape, square)",
    "shapes.Draw(square)",
    "shapes.DrawAll(1, shape, square)",
    "shapes.Measure(square)",
    "scene.Add(square)",
    "(*shapes.Scene).Add(scene, square)",
    "scene.OnAdd(square)",
    "func(shapes.Shape) {}(square)",
    "_ = shapes.Shape(square)",
    "_ = func() (int, shapes.Shape) { return 1, square }",
    "_ = func() (shapes.Shape, error) { return NewSquare() }",
    "_ = []shapes.Shape{square}",
    '_ = map[string]shapes.Shape{"a": square}',
    "_ = shapes.Scene{Main: square}",
    '_ = []shapes.Scene{{"a", square, nil}}',
    "_ = []struct{ s shapes.Shape }{{s: square}}",
    "make(chan shapes.Shape) <- square",
    "_ = shape.(*Square)",
    "switch shape.(type) { case *Square: }",
]
NO_USES = [
    "square.Area()",
    "var _ any = square",
    "_ = func() *Square { _ = func() shapes.Shape { return nil }; return square }",
    "shapes.DrawAll(1, all...)",
    "_ = shape.(interface{ Area() int })",
    "_ = any(square).(shapes.Shape)",
]


@pytest.fixture
def failures(judged):
    """The line and the message of each finding, once `Shape` has got a method."""

    def failures(lines, method="; Sides() int", more=""):
        before = SHAPES % "" + SQUARE % "" + USE % "\n        ".join(lines)
        found = judged(before, SHAPES % method + more, ("signature", "stale_references")).findings
        return [
            (each.line - 4, each.message)
            for gate in found.values()
            for each in gate
            if each.severity == "error"
        ]

    return failures


def test_each_use_as_the_interface_fails_once_and_nothing_else_does(failures):
    lines = USES + NO_USES
    found = failures(lines)
    assert [lines[line] for line, _ in found] == USES
    assert found[0][1] == "uses shapes/shapes.go::Shape without `Square.Sides`, which it requires"


def test_a_type_that_gets_the_method_passes(failures):
    more = "    #- sides.go\n    package draw\n    func (Square) Sides() int { return 4 }\n"
    assert failures(USES, more=more) == []


@pytest.mark.parametrize("embedded", ["shapes.Shape", "unknown.Base"])
def test_an_embedded_type_may_supply_the_method(failures, embedded):
    square = SQUARE.replace(
        "package draw", 'package draw; import ("example.com/draw/shapes"; "other/unknown")'
    )
    assert failures(USES[:1], more=square % embedded) == []


def test_a_method_with_other_parameters_does_not_count(failures):
    more = "    #- sides.go\n    package draw\n    func (Square) Sides() int { return 4 }\n"
    ((_, message),) = failures(USES[:1], "; Sides(exact bool) int", more=more)
    assert "`Square.Sides(_)`" in message


def test_a_new_variadic_parameter_needs_no_argument(judged):
    code = "#- go.mod\nmodule a\n#- a.go\npackage a\nfunc f(a int%s) {}\nfunc g() { f(1) }\n"
    assert judged(code % "", code % ", rest ...int", ("signature",)).findings["signature"] == []


def test_an_argument_fails_on_its_own_line(failures):
    assert [line for line, _ in failures(["shapes.DrawAll(1,", "shape,", "new(Square))"])] == [2]
