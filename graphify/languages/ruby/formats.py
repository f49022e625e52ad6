"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.ruby.reach import REACH
from graphify.languages.ruby.suites import SUITE
from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    constructors=("initialize",),
    # Operators, conversions, hooks, and what `Comparable`, `Enumerable` and `&object` call.
    implicit_members=(
        r"\W+|call|coerce|each|eql\?|hash|inspect|succ|deconstruct(_keys)?|marshal_(dump|load)"
        r"|to_([a-z]|ary|hash|int|io|path|proc|regexp|str|sym|json|xml|yaml|liquid|key|model|param|query)"
        r"|initialize_(copy|clone|dup)|(method|const)_missing|respond_to(_missing)?\?"
        r"|included|extended|prepended|inherited|(singleton_)?method_added|(append|prepend)_features"
    ),
    inert_bases=r"ext:ruby:(Object|BasicObject|Comparable|Enumerable|Forwardable|Singleton|Struct|Data)",
    fixed_arity=("ruby", "erb"),
    expects_error=r"(assert_raises?|raise_error|must_raise)\W+ArgumentError",
    probes_for_member=r"""(respond_to|method_defined|const_defined)\?[ (]*[:"']NAME""",
    makes_methods=(
        r"\b(define_(singleton_)?method|def (self\.)?method_missing"
        r"|delegate_missing_to|(class|module)_eval)\b"
    ),
    usage="graphify.languages.ruby.usage",
    members="graphify.languages.ruby.member_rules",
    tests=SUITE,
    reach=REACH,
)

_VIEWS = r"(?:^|/)app/views/.*"
_TEMPLATE = Format(
    "erb",
    "erb",
    "graphify.languages.ruby.erb:extract_erb",
    "graphify.languages.ruby.link:link",
    optional_paths=rf"{_VIEWS}\.erb$",
    parsers=("tree_sitter", "tree_sitter_ruby"),
    code="graphify.languages.ruby.reading:RubyCode",
    conventions=_CONVENTIONS,
    guest_of="ruby",
)

FORMATS: tuple[Format, ...] = (
    Format(
        "ruby",
        "ruby",
        "graphify.languages.ruby.extract:extract",
        "graphify.languages.ruby.link:link",
        suffixes=(".rb", ".rake", ".gemspec", ".ru"),
        names=("Rakefile", "Gemfile"),
        parsers=("tree_sitter", "tree_sitter_ruby"),
        code="graphify.languages.ruby.reading:RubyCode",
        conventions=_CONVENTIONS,
    ),
    _TEMPLATE,
    _TEMPLATE._replace(
        name="ruby-template",
        language="ruby",
        extractor="graphify.languages.ruby.erb:extract_builder",
        optional_paths=rf"{_VIEWS}\.(?:j?builder|ruby)$",
    ),
)
