"""What Rust files and manifests publish beyond the shared records.

A namespace is the way from the top of a file to an inline module or a block, with `/` between the steps.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from graphify.toolkit.typed.records import Scope, TypeRef
from graphify.toolkit.typed.types import Type

# One name can mean three things at once.
Space = Literal["type", "value", "macro"]
SPACES: tuple[Space, ...] = ("type", "value", "macro")

# Starts the step of a namespace that is a block with items, whose code also sees the names around it.
BLOCK = "{"
# The holder of what is implemented for every type that meets some bounds.
BLANKET = "*"
# The name of the member that stands for whatever a macro adds to a trait or an `impl` block.
UNSEEN = "!"
# Built-in types. `T::Item` is `::Item` of `T`, and the argument `Item = T` is `=Item` of `T`.
TUPLE = "tuple"
PROJECTION = "::"
BINDING = "="
# The name of the type variable that stands for `impl Trait` or `dyn Trait`.
OPAQUE = "impl"
PRIMITIVES = (
    *("bool", "char", "str", "f32", "f64", "isize", "usize"),
    *("i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"),
)


class Module(NamedTuple):
    """A module, or a block with items of its own."""

    path: str
    namespace: str = ""

    @property
    def type(self) -> Type:
        return Type("namespace", "", (), self.path, self.namespace)

    @property
    def named(self) -> "Module":
        """Returns the module that a block is in, or the module itself."""
        namespace = self.namespace
        while is_block(namespace):
            namespace = around(namespace)
        return Module(self.path, namespace)


class Item(Struct, array_like=True, frozen=True, gc=False):
    """A name that a module or block defines."""

    kind: Literal["type", "value", "macro", "module", "file"]
    definition: str = ""
    # For a macro, whether it is exported.
    public: bool = False


class ModuleNames(Struct, array_like=True, frozen=True, gc=False):
    """The names that a module defines or imports one by one, sorted."""

    public: tuple[str, ...] = ()
    private: tuple[str, ...] = ()


class GlobSource(NamedTuple):
    """A module or an enum that a glob imports from."""

    path: str
    # The namespace of the module, or the definition of the enum.
    holder: str
    # A module gives all its names to the modules below it, and only the public ones to the rest.
    gives: Literal["all", "public", "variants"]


class Openness(NamedTuple):
    """Whether a hub's globs may bring names that are not seen."""

    is_open: bool
    # The other hubs that it leads to. If one of them is open, so is this one.
    deferred: tuple[Module, ...] = ()


class Mod(Struct, array_like=True, frozen=True, gc=False):
    """`mod name;`, whose content is another file."""

    name: str
    namespace: str
    # The folders that the inline modules around it stand for.
    folder: str = ""
    # From `#[path]`.
    path: str = ""

    @property
    def stem(self) -> str:
        return stem_of(self.path) if self.path else self.name


class Impl(Struct, array_like=True, frozen=True, gc=False):
    trait: TypeRef
    receiver: TypeRef
    scope: Scope


class Package(Struct, array_like=True, frozen=True, gc=False):
    # The crate name of its library, and the root file of that.
    name: str
    library: str
    # Empty if it is the workspace's.
    edition: str
    # The folder of its workspace, where it names one.
    workspace: str = ""


class Dependency(Struct, array_like=True, frozen=True, gc=False):
    package: str
    # Empty for one from a registry or from git.
    path: str = ""
    inherited: bool = False


def stem_of(path: str) -> str:
    """The key under which the `mod` that loads a file is found."""
    *folders, name = path.split("/")
    return folders[-1] if name == "mod.rs" and folders else name.removesuffix(".rs")


def within(namespace: str, step: str) -> str:
    return f"{namespace}/{step}" if namespace else step


def around(namespace: str) -> str:
    return namespace.rpartition("/")[0]


def is_block(namespace: str) -> bool:
    return namespace.rpartition("/")[2].startswith(BLOCK)
