"""`.proto` files with their copies, and the clients and servers that are joined to them."""

from tests.choices import some_lines


def _file(head, *choices):
    return some_lines(*choices, first=head, max_size=3)


_CART = _file(
    "",
    "package shop;\nservice Cart { rpc Get(Item) returns (Item); }",
    "package shop;\nservice Cart { rpc Put(Item) returns (Item); }",
    'import "item.proto";',
    "message Item { int32 n = 1; }",
    'option csharp_namespace = "Other";\noption go_package = "other.org/gen";',
)

FILES = {
    "rpc/cart.proto": _CART,
    "rpc/web/cart.proto": _CART,
    "rpc/item.proto": _file("package shop;", "message Item {}", 'import public "web/cart.proto";'),
    "rpc/main.go": _file(
        'package rpc\nimport ("google.golang.org/grpc"; pb "other.org/gen")',
        "type server struct { pb.UnimplementedCartServer }",
        "type server struct { client pb.CartClient }",
        "func serve(s *grpc.Server) { pb.RegisterCartServer(s, &server{}) }",
    ),
    "rpc/methods.go": _file("package rpc", "func (s *server) Get() { s.client.Put() }"),
    "rpc/Usings.cs": _file("", "global using Shop;", "class Middle : Shop.Cart.CartBase {}"),
    "rpc/Carts.cs": _file(
        "",
        "class Carts : Middle { public override Item Get() => null; }",
        "class User { void Run(Cart.CartClient client) { client.GetAsync(); } }",
    ),
    "rpc/web/clients.ts": _file(
        "import { createClient } from '@connectrpc/connect'\nimport { Cart } from './cart_pb'\n"
        "import { find } from './page'",
        "export const carts = createClient(Cart)",
        "router.service(Cart, { get: find })",
    ),
    "rpc/web/page.ts": _file("import { carts } from './clients'", "export function find() { carts.get() }"),
    "rpc/src/pb.rs": _file("", 'tonic::include_proto!("shop");', 'tonic::include_proto!("other");'),
    "rpc/src/main.rs": _file("mod pb;", "fn run(client: pb::cart_client::CartClient) { client.get(); }"),
    "rpc/__init__.py": _file("", "from . import cart_pb2_grpc"),
    "rpc/stubs.py": _file(
        "from . import cart_pb2_grpc",
        "cart_pb2_grpc.CartStub().Get()",
        "class Carts(cart_pb2_grpc.CartServicer):\n    def Get(self): pass",
    ),
}
