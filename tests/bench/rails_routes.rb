# Runs a routes file through Action Pack, and prints each route as a line of JSON.
# The application is not loaded. Any constant that is missing answers every call with itself.
require "json"
require "action_controller"
require "active_support/all"

class Missing < Module
  def initialize(name) = @name = name
  attr_reader :name
  def const_missing(inner) = Missing.new("#{@name}::#{inner}")
  def method_missing(*, **) = self
  def call(*) = self
  def matches?(*) = true
  def to_ary = nil
  def to_hash = nil
  def to_str = nil
end

root = Pathname(ARGV.fetch(0))
ROUTES = ActionDispatch::Routing::RouteSet.new
ROUTES.draw_paths << root.join("config/routes")
ROUTES.disable_clear_and_finalize = true
Object.send(:remove_const, :Rails) if defined?(Rails)
def Object.const_missing(name) = Missing.new(name.to_s)
Rails = Missing.new("Rails")
def Rails.routes = ROUTES
def Rails.env = ActiveSupport::StringInquirer.new("development")

# A gem's macro, such as `devise_for`, adds no routes here. Its block is run.
class ActionDispatch::Routing::Mapper
  def method_missing(name, *, **)
    warn "not known: #{name}"
    yield if block_given?
  end
end

# Returns the ways to write a path: with and without each optional part, and with `{}` for each parameter.
def spellings(node)
  case node.type
  when :CAT then spellings(node.left).product(spellings(node.right)).map(&:join)
  when :GROUP then node.to_s == "(.:format)" ? [""] : spellings(node.left) + [""]
  when :SYMBOL, :STAR then ["{}"]
  else [node.to_s]
  end
end

load root.join("config/routes.rb").to_s
ROUTES.routes.each do |route|
  controller, action = route.defaults.values_at(:controller, :action)
  handler = route.app.dispatcher? && controller && action ? "#{controller}##{action}" : ""
  paths = spellings(route.path.spec).map { |path| "/" + path.split("/").reject(&:empty?).join("/") }
  paths += paths.map { |path| "#{path.chomp("/")}/{}" } unless route.path.anchored
  methods = route.verb.empty? ? ["ANY"] : route.verb.split("|")
  methods.product(paths) { |method, path| puts JSON.dump([method, path, handler, route.name.to_s]) }
end
