"""What graphify knows of Ruby's own classes."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The methods of a collection that pass an item first to their block, by what they return.
GIVE_AN_ITEM = _words("find detect min_by max_by first last sample shift pop min max fetch at [] delete_at")
GIVE_SOME_ITEMS = _words(
    """each each_with_index reverse_each select filter reject find_all sort sort_by uniq compact reverse
    to_a take drop take_while drop_while shuffle select! reject! sort! sort_by!
    delete_if keep_if + - | & << push"""
)
MAP_ITEMS = _words("map collect filter_map map! collect!")
PASS_ITEMS = (
    GIVE_AN_ITEM - {"fetch"}
    | GIVE_SOME_ITEMS
    | MAP_ITEMS
    | _words("flat_map each_with_object any? all? none? one? count sum group_by partition find_index to_h")
)
# The methods of any object that return that object, or a copy of it.
GIVE_SELF = _words("dup clone freeze tap itself")
# The methods whose block is run with `self` unchanged, whatever their receiver.
KEEPS_SELF = (PASS_ITEMS - {"first", "last", "delete_at"}) | _words(
    """times upto downto step loop tap then each_pair each_key each_value each_line each_slice each_cons
    inject reduce with_index gsub sub scan synchronize catch fetch chdir glob zip transform_values
    with_options"""
)
# The superclasses of outside classes that projects add to.
SUPERCLASSES = {
    "Minitest::Spec": "Minitest::Test",
    "ActiveSupport::TestCase": "Minitest::Test",
    "Class": "Module",
    "Integer": "Numeric",
    "Float": "Numeric",
    "RuntimeError": "StandardError",
    "StandardError": "Exception",
}
# What any object or class may answer to: Ruby's own methods, and those that common gems add to all.
OF_EVERY_OBJECT = _words(
    """allocate ancestors attr attr_accessor attr_reader attr_writer autoload autoload? class clone constants
    display dup enum_for eql? equal? extend freeze frozen? hash include include? inspect is_a? itself kind_of?
    method methods name new nil? object_id prepend send superclass subclasses descendants tap then yield_self
    blank? present? presence presence_in in? try try! as_json deep_dup duplicable? acts_like? with html_safe?
    should should_not should_receive should_not_receive stub stubs unstub expects any_instance instance"""
)
STARTS_OF_EVERY_OBJECT = (
    *("__", "alias_", "class_", "const_", "define_", "included_", "instance_", "method_", "module_", "must_"),
    *("pretty_", "private_", "protected_", "public_", "remove_", "respond_to", "singleton_", "to_", "undef_"),
    "wont_",
)
# The classes of Ruby and its standard library that projects most often reopen.
CLASSES = _words(
    """Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash IO
    Integer Kernel Logger Method Module NilClass Numeric Object Pathname Proc Process Range Regexp Set String
    StringIO Struct Symbol Thread Time TrueClass URI"""
)
