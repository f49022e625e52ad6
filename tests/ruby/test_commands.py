"""What `review`, `check` and `affected --tests` make of Ruby."""

import pytest

from graphify import Queries
from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root
from tests.scenario import Project


def test_review_finds_stale_references_and_unfit_calls(repo):
    base = repo.commit("""
        #- lib/cart.rb
        class Cart
          LIMIT = 3
          def initialize(owner); end
          def total; end
          def empty?; end
          def add(item, options = {}); end
          def ship(to:); end
          def wrap(paper = nil, item); end
        end
        #- lib/tax.rb
        module Tax; end
        #- lib/use.rb
        require "tax"
        cart = Cart.new(1)
        cart.total
        Cart::LIMIT
        Tax
        cart.add(1, gift: true)
        cart.ship(to: 1)
        cart.wrap(1)
        cart.empty?
        #- lib/gift_cart.rb
        class GiftCart < Cart
          def sum = total
        end
    """)
    (repo.root / "lib/tax.rb").unlink()
    head = repo.commit("""
        #- lib/cart.rb
        class Cart
          def initialize(owner, shop); end
          def add(item, options = {}, more = nil); end
          def ship(address:); end
          def wrap(paper = nil, bow = nil, item); end
        end
    """)
    request = AnalysisRequest(base, head, ("stale_references", "signature"))
    findings = analyze(find_root(repo.root), request).findings
    errors = {
        gate: {one.place for one in found if one.severity == "error"} for gate, found in findings.items()
    }
    assert errors["stale_references"] == {"lib/gift_cart.rb:2", *(f"lib/use.rb:{n}" for n in (1, 3, 4, 5, 9))}
    assert errors["signature"] == {"lib/use.rb:2", "lib/use.rb:7"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ruby"))
    project.write("""
        #- Gemfile
        gem "rspec"
        #- .rspec
        --require spec_helper
        #- lib/cart.rb
        class Cart
          guard :by_symbol
          def run(kind) = send("on_#{kind}")
          def on_sale; end
          def by_symbol; end
          def by_duck; end
          def method_missing(*) = super
          def to_s; end
          def valid?(kind) = send(:"#{kind}_valid?")
          private
          def on_secret; end
          def sale_valid?; end
          def forgotten?; end
        end
        #- lib/cart_extras.rb
        class Cart
          def extra; end
        end
        #- lib/tax.rb
        class Tax
          def self.of(thing) = thing.by_duck
        end
        #- spec/spec_helper.rb
        RSpec.configure {}
        #- spec/cart_spec.rb
        RSpec.describe(Cart) { it { subject.run(:sale); build.extra } }
        #- test/test_helper.rb
        require "minitest/autorun"
        #- test/tax_test.rb
        require "test_helper"
        class TaxTest < Minitest::Test
          def test_of = Tax.of(1)
        end
    """)
    return project


def selected(project, name):
    return [each.test for each in Queries(project.root).affected_tests(name).tests]


def test_tests_are_selected_by_constants_reopenings_and_helpers(app):
    assert selected(app, "lib/tax.rb") == selected(app, "test/test_helper.rb") == ["test/tax_test.rb"]
    assert selected(app, "spec/spec_helper.rb") == ["spec/cart_spec.rb"]
    assert selected(app, "lib/cart_extras.rb")[0] == "spec/cart_spec.rb"


def test_each_runner_gets_its_own_files(app):
    def words(runner):
        (command,) = app.json("affected", "lib/cart.rb", "Tax", "--tests", "--runner", runner)["commands"]
        return command["arguments"]

    assert words("rspec") == ["bundle", "exec", "rspec", "spec/cart_spec.rb"]
    assert (mini := words("minitest"))[:4] + mini[-1:] == [
        "bundle",
        "exec",
        "ruby",
        "-Ilib",
        "test/tax_test.rb",
    ]


def test_only_what_nothing_names_is_unused(app):
    output = app.run("check", "--all").stdout
    labels = {
        node["label"]
        for id, node in app.nodes.items()
        if node["kind"] == "method" and f"{id.partition('::')[2]} @" in output
    }
    assert labels == {"forgotten?"}


@pytest.mark.parametrize(
    "code", ["Object.const_get(name)", "name.constantize", 'Dir["lib/*.rb"].each { |file| require file }']
)
def test_a_computed_load_may_reach_any_file(project, code):
    project.write(
        {
            "lib/plugin.rb": "class Plugin; end",
            "lib/host.rb": f"class Host\n  def start(name) = {code}\nend\n",
            "test/plugin_test.rb": "Plugin.new",
            "test/host_test.rb": "Host.new",
        }
    )
    assert sorted(selected(project, "Plugin")) == ["test/host_test.rb", "test/plugin_test.rb"]


def test_the_bare_name_of_a_reopened_class_means_its_main_definition(project):
    project.write("""
        #- lib/cart.rb
        class Cart
          def total; end
        end
        #- lib/extras.rb
        class Cart
          def tax; end
        end
        Cart.new
    """)
    assert project.run("callers", "Cart").stdout.startswith("lib/cart.rb:1: class Cart")


def test_an_anonymous_block_may_stand_on_its_own_line(project):
    project.write({"a.rb": "def run(&)\n  go(\n    1,\n    &\n  )\nend\ndef go(a); end\n"})
    assert project.problems == {}
    assert project.targets("a.rb::run", "calls") == {"a.rb::go"}


def findings_between(repo, base, head):
    request = AnalysisRequest(base, head, ("stale_references", "signature"))
    found = analyze(find_root(repo.root), request).findings
    return sorted((one.place, one.severity) for each in found.values() for one in each)


def test_a_singleton_method_has_an_id_of_its_own(repo):
    use = "Job.call(1)\nJob.new.call\nJob.build\n"
    job = "class Job\n  def self.call(id); end\n  def call; end\n  def self.build; end\nend\n"
    base = repo.commit({"lib/job.rb": job, "use.rb": use})
    repo.update()
    queries = Queries(repo.root)
    names = ("Job#call", "Job.self.call", "Job.build", "job.rb::Job.build")
    assert [queries.explain(name).node.line for name in names] == [3, 2, 4, 4]
    head = repo.commit({"lib/job.rb": job.replace("  def self.call(id); end\n", "")})
    assert findings_between(repo, base, head) == [("use.rb:1", "error")]


@pytest.mark.parametrize(
    "made", ["%w[NAMES].each { |name| define_method(name) { 1 } }\n", "delegate_missing_to :owner\n"]
)
def test_a_method_that_is_now_made_at_run_time_only_warns(repo, made):
    post, tag = "class Post\n  def flag; end\nend\n", f"class Tag\n{made}  def hide; end\nend\n"
    base = repo.commit({"lib/post.rb": post, "lib/tag.rb": tag, "use.rb": "Post.new.flag\nTag.new.hide\n"})
    post = post.replace("  def flag; end\n", made.replace("NAMES", "flag"))
    head = repo.commit({"lib/post.rb": post, "lib/tag.rb": tag.replace("  def hide; end\n", "")})
    assert findings_between(repo, base, head) == [("use.rb:1", "warning"), ("use.rb:2", "error")]
