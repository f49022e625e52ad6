"""Few Ruby classes and modules, which reopen, mix in, load, hide and return each other."""

from hypothesis import strategies as st

_TOPS = [
    "require 'a'",
    "require_relative 'n/b'",
    "def top = A.new",
    "top.f; N::B.make.g; K.f",
    "K = N::B.new",
    "K = A",
    "require 'a.so'",
    "include N; B.make",
    "A.include(M)",
    "require 'sinatra'; get('/a/:b') { top }; get '/m/a/1'",
    "map('/m') { run A }",
    "A.class_eval { def g = self }",
    "A.new.with { f }; A.new.each { |x| x.g }",
    "RSpec.configure { |c| c.include M }",
    "shared_examples('s') { let(:x) { A.new }; it { y.f } }",
    "describe(A) { include_examples 's'; let(:y) { subject }; it { x.f; g } }",
]
_HEADS = [
    ("class A", "end"),
    ("class A < N::B", "end"),
    ("class N::B", "end"),
    ("class A < Sinatra::Base", "end"),
    ("module N; class B < A", "end; end"),
    ("module N; class A", "end; end"),
    ("module N; class A::B", "end; end"),
    ("module M", "end"),
    ("module N", "end"),
]
_MEMBERS = [
    "include M",
    "prepend M",
    "extend M",
    "include N",
    "K = B",
    "attr_reader :v",
    "def initialize(a: 1) = @v = B.new",
    "def f = g",
    "def f = super",
    "def g = A.new(a: 2)",
    "def h = [v.f, f.g, K.new, A::Z, A.gone, top]",
    "def self.make = new",
    "def self.included(base) = base.extend(N)",
    "def with(&block) = v.instance_eval(&block)",
    "def with(&block) = run(block)",
    "def run(code) = g.instance_eval(&code)",
    "def each = yield(g)",
    "def method_missing(*) = 1",
    "alias g f",
    "get('/a/:b') { f }",
    "def broken(",
]


def _text(tops, head, members):
    return "\n".join([head[0], *members, head[1], *tops, ""])


_FILE = st.builds(
    _text,
    st.lists(st.sampled_from(_TOPS), max_size=3),
    st.sampled_from(_HEADS),
    st.lists(st.sampled_from(_MEMBERS), max_size=6),
)

FILES = dict.fromkeys(
    ["gem/lib/a.rb", "gem/lib/m.rb", "gem/lib/n/b.rb", "gem/lib/n/a.rb", "gem/run.rb", "gem/spec/a_spec.rb"],
    _FILE,
)
