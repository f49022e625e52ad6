"""Constants, ancestors, loads and calls in Ruby."""

import pytest

from tests.scenario import facts_of

SHOP = """
    #- lib/shop.rb
    require "json"
    require "shop/cart"
    require_relative "shop/gone"
    require File.expand_path("../shop/item", __FILE__)
    module Shop
      autoload :Tax, "shop/tax"
      RATE = 1
      def self.cart = @cart ||= Cart.new
    end
    #- lib/shop/item.rb
    module Shop
      # One thing for sale.
      class Item
        attr_accessor :name
        def initialize(name) = @name = name
        def price = RATE
        alias cost price
        def +(other) = self
        class << self
          def build = new("x")
        end
      end
      Line = Struct.new(:item, :count) do
        def total = count
      end
      class Gift < Item
        def price = super
        def wrap; end
      end
    end
    #- lib/shop/item_extras.rb
    class Shop::Item
      def label = name
      def rate = RATE
    end
    #- lib/shop/cart.rb
    module Shop
      class Cart
        extend Forwardable
        def_delegator :@first, :price, :first_price
        delegate :label, to: :first, prefix: true
        attr_reader :first
        def initialize
          @first = Item.new("a")
        end
        def items = [Item.build]
        def prices = items.map(&:price)
        def labels = items.each { |item| item.label }
        def named = method(:items)
        def sent = send(:items)
        def text = <<~TEXT
          #{items}
        TEXT
        def open
          yield first
        end
        def setup(&block) = run(1, block)
        def run(times, code) = first.instance_eval(&code)
      end
    end
    #- lib/shop/tax.rb
    module Shop::Tax
      module_function
      def rate = base
      def base = 1
    end
    #- lib/order.rb
    module Loud
      def run = super
    end
    module Early
      def run; end
    end
    module Late
      def self.included(base) = base.extend(Macros)
      module Macros
        def macro; end
      end
      def run = super
      def report = title
    end
    module Tools
      extend self
      def tool; end
    end
    class Job
      include Early
      include Late
      prepend Loud
      macro
      unknown { macro }
      def run = super
      def title; end
    end
    #- app/use.rb
    def built = Shop::Gift.build.wrap
    def memoised = Shop.cart.first.cost
    def yielded = Shop.cart.open { |item| item.price }
    def evaluated = Shop.cart.setup { label }
    def record = Shop::Line.new.total
    def functions = [Shop::Tax.rate, Tools.tool, JSON.parse("")]
    class Pooled
      def self.new = super
      def use; end
    end
    class Factory
      def self.new(kind) = kind.new
      def use; end
    end
    def own_new = [Pooled.new.use, Factory.new(1).use]
    def ordered = Job.new.run
    def unknown(thing) = thing.price
    def missing = [Shop::Item.vanish, Shop::Item::GONE, Shop::Cart.vanish]
    def narrowed(thing)
      case thing
      when Shop::Gift then thing.wrap
      end
      thing.label
    end
    def reassigned
      thing = Job.new
      thing = Shop::Item.build
      thing.name = thing + thing
      thing.title
    end
    #- app/other.rb
    built
    #- app/models/admin/user.rb
    class Admin::User
      def self.find; end
    end
    #- app/panel.rb
    module Admin
      def self.show = User.find
    end
    #- spec/spec_helper.rb
    module Helpers
      def sign_in; end
    end
    RSpec.configure { |config| config.include Helpers }
    RSpec.shared_examples "a product" do
      it { expect(product.label) }
    end
    #- spec/item_spec.rb
    RSpec.describe Shop::Item do
      let(:product) { described_class.build }
      it_behaves_like "a product"
      context "with a cart" do
        before { @cart = Shop::Cart.new }
        it("works") { sign_in; product.price; subject.rate; @cart.items }
      end
    end
    #- test/cart_test.rb
    class CartTest < Minitest::Test
      def setup = @cart = Shop::Cart.new
      def test_items = @cart.items
      test("prices") { @cart.prices }
    end
"""


@pytest.fixture(scope="module")
def shop(built_project):
    return built_project(SHOP)


def reached(project, name, relation="calls"):
    (source,) = [id for id in project.nodes if name in (id, id.partition("::")[2])]
    return {id.partition("::")[2].removeprefix("Shop.") or id for id in project.targets(source, relation)}


@pytest.mark.parametrize(
    ("source", "targets"),
    {
        "Shop.Item.self.build": "Item Item.initialize",
        "Shop.Item.label": "Item.name",
        "Shop.Item.cost": "Item.price",
        "Shop.Gift.price": "Item.price",
        "Shop.Line.total": "Line.count",
        "Shop.Cart.first_price": "Item.price",
        "Shop.Cart.first_label": "Cart.first Item.label",
        "Shop.Cart.prices": "Cart.items Item.price",
        "Shop.Cart.labels": "Cart.items Item.label",
        "Shop.Cart.sent": "Cart.items",
        "Shop.Cart.text": "Cart.items",
        "Shop.Tax.rate": "Tax.base",
        "Loud.run": "Job.run",
        "Job.run": "Late.run",
        "Late.run": "Early.run",
        "Late.report": "Job.title",
        "built": "Item.self.build Gift.wrap",
        "memoised": "self.cart Cart.first Item.cost",
        "yielded": "self.cart Cart.open Item.price",
        "evaluated": "self.cart Cart.setup Item.label",
        "record": "Line Line.total",
        "functions": "Tax.rate Tools.tool ext:ruby:JSON.parse",
        "own_new": "Pooled.self.new Pooled.use Factory.self.new",
        "ordered": "Job Loud.run",
        "unknown": "",
        "narrowed": "Gift.wrap",
        "reassigned": "Job Item.self.build Item.name= Item.+",
        "app/other.rb": "",
        "Admin.self.show": "Admin.User.self.find",
        "spec/item_spec.rb": "ext:ruby:RSpec.describe Helpers.sign_in product Item.price Item.rate "
        "Cart Cart.initialize Cart.items",
        "product": "Item.self.build",
        "shared_a_product": "product Item.label",
        "CartTest.test_items": "Cart.items",
        "CartTest": "Cart.prices",
    }.items(),
)
def test_calls(shop, source, targets):
    assert reached(shop, source) == set(targets.split())


def test_a_block_whose_self_is_unknown_has_only_possible_calls(shop):
    macros = [call.targets for call in shop.calls("lib/order.rb") if call.name == "macro"]
    assert macros == [("lib/order.rb::Late.Macros.macro",), ()]


def test_a_compact_name_does_not_open_the_module_around_it(shop):
    assert reached(shop, "Shop.Item.price", "references") == {"RATE"}
    assert reached(shop, "Shop.Item.rate", "references") == {"ext:ruby:RATE"}


def test_loads_bases_and_overrides(shop):
    loaded = {"ext:ruby:json", "lib/shop/cart.rb", "lib/shop/gone.rb", "lib/shop/item.rb"}
    assert shop.targets("lib/shop.rb", "imports") == loaded
    assert shop.nodes["lib/shop/gone.rb"]["kind"] == "placeholder"
    assert shop.targets("lib/shop.rb::Shop", "dynamic_import") == {"lib/shop/tax.rb"}
    assert reached(shop, "Job", "inherits") == {"Early", "Late", "Loud"}
    assert reached(shop, "Shop.Gift.price", "overrides") == {"Item.price"}
    assert reached(shop, "Loud.run", "overrides") == {"Job.run"}
    assert reached(shop, "Shop.Cart.named", "references") == {"Cart.items"}


def test_only_a_class_that_is_all_written_out_lacks_a_member(shop):
    missing = {id for id in shop.targets("app/use.rb::missing") if shop.nodes[id]["kind"] == "placeholder"}
    assert missing == {"lib/shop/item.rb::Shop.Item.self.vanish", "lib/shop/item.rb::Shop.Item.GONE"}


def test_compiled_code_may_add_any_member(project):
    project.write({"lib/a.rb": "class A; end\nA.fast\n"})
    assert project.targets("lib/a.rb", "calls") == {"lib/a.rb::A.self.fast"}
    project.write({"ext/a/extconf.rb": ""})
    assert project.targets("lib/a.rb", "calls") == set()


def test_an_edit_relinks_only_what_it_concerns(project):
    project.write("""
        #- lib/a.rb
        class A
          def make = B.new
          def work = 1
        end
        #- lib/b.rb
        class B
          def go; end
        end
        #- uses_result.rb
        A.new.make.go
        #- calls.rb
        A.new.make
        A.new.work
    """)
    assert project.edit("lib/a.rb", "work = 1", "work = make").relinked == 1
    assert project.edit("lib/a.rb", "B.new", "B.new.dup").relinked == 1
    assert project.write({"lib/more.rb": "class A\n  def more; end\nend\n"}).relinked == 1
    assert project.edit("lib/a.rb", "B.new.dup", "A.new").relinked == 2
    assert "lib/b.rb::B.go" not in project.targets("uses_result.rb")


def test_fingerprints_ignore_comments_and_layout():
    def fingerprint(body):
        return facts_of("a.rb", f"def f\n{body}\nend\n").definitions[0].fingerprint

    assert fingerprint("g('#', 1)") == fingerprint("  # Note.\n  g('#',\n 1) # More.")
    assert fingerprint("g('a b')") != fingerprint("g('ab')")
    assert fingerprint("return\nx") != fingerprint("return x")
    assert fingerprint("<<X\n# a\nX") != fingerprint("<<X\n# b\nX")


def test_cycles_end(project):
    project.write("""
        #- a.rb
        class A < B; include M; def f = g; def g = f.f; end
        class B < A; end
        module M; include N; end
        module N; include M; end
        X = Y
        Y = X
        X::Z.new.f
        A.new.f.g
    """)
    assert "a.rb::A.f" in project.targets("a.rb", "calls")


def test_it_is_the_parameter_of_a_block_unless_it_is_a_variable(project):
    use = "[A.new].each { it.a }\n[A.new].each { |it| [1].each { it.b } }\n"
    project.write({"a.rb": "class A; def a; end; def b; end; end\n", "use.rb": use})
    assert project.targets("use.rb", "calls") == {"a.rb::A", "a.rb::A.a", "a.rb::A.b"}
