"""A package with axum and Actix Web routers, their tests, and a library with many conversions."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _source(head, *choices):
    return some_lines(*choices, first=head, min_size=2, max_size=6, unique=True)


def _conversions(*types):
    return " ".join(
        f"impl From<{one}> for Error {{ fn from(a: {one}) -> Self {{ Error }} }}" for one in types
    )


_USES = "use axum::{middleware::from_fn, routing::get, Router}; use actix_web::{web, App};"
_DEPENDENCIES = 'axum = "1"\nactix-web = "4"\nreqwest = "1"\nweb-core = { path = "core" }\n'

FILES = {
    "web/Cargo.toml": st.just(f'[package]\nname = "web"\nedition = "2021"\n[dependencies]\n{_DEPENDENCIES}'),
    "web/core/Cargo.toml": st.sampled_from(
        [
            f'[package]\nname = "web-core"\n[lib]\nname = "{name}"\n[dependencies]\naxum = "1"\n{more}'
            for name, more in [("base", ""), ("base", 'web = { path = ".." }'), ("other", "")]
        ]
    ),
    "web/core/src/lib.rs": _source(
        "pub struct Error; mod causes;",
        'pub const API: &str = "/v1";',
        'pub const API: &str = "/v2";',
        "pub struct Timing; impl Layer for Timing { type Service = Timed; fn layer(&self) {} }",
        "pub struct Timed; impl Service for Timed { fn call(&self) {} }",
        "pub mod stamp { pub fn serialize() {} }",
        _conversions("u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"),
    ),
    "web/core/tests/far.rs": st.just('fn far() { axum::http::Request::get("/far").body(()); }'),
    "web/core/src/causes.rs": _source(
        "use crate::Error;",
        _conversions("bool"),
        _conversions("char", "f32"),
        "impl Clone for Error { fn clone(&self) -> Self { Error } }",
    ),
    "web/src/lib.rs": _source(
        f"{_USES} mod items;",
        "pub fn app() -> Router { Router::new().nest(base::API, items::router()).layer(base::Timing) }",
        "pub fn app() -> Router { items::router().more().layer(from_fn(items::one)).fallback(items::one) }",
        "fn run() { axum::serve(listener, app()); }",
        'fn plug(other: Router) { Router::new().nest("/plug", other); }',
        "fn start() { App::new().service(web::scope(base::API).configure(items::configure)); }",
        "fn all() { App::new().configure(|config| items::configure(config)).service(items::list); }",
        'fn link(request: Request) { request.url_for("list"); }',
        'fn fail(a: bool) { json!({ "a": base::Error::from(a).clone(), "b": base::Error::from(b) }); }',
        '#[derive(Serialize)] struct Row { #[serde(with = "base::stamp", default = "items::one")] a: u8 }',
    ),
    "web/src/items.rs": _source(
        _USES,
        'trait More {} impl More for Router { fn more(self) -> Self { self.route("/more", get(one)) } }',
        "pub async fn one() {}",
        'pub fn router() -> Router { Router::new().route("/items/{id}", get(one)) }',
        'pub fn router() -> Router { Router::new().route("/items", get(|| one()).post(one)) }',
        '#[actix_web::get("/items")] pub async fn list() {}',
        "pub fn configure(config: &mut web::ServiceConfig) { config.service(list); }",
        'pub fn configure(config: &mut web::ServiceConfig) { config.route("/items/{id}", web::to(one)); }',
    ),
    "web/tests/common.rs": _source(
        "pub struct Site { pub client: reqwest::Client }",
        "impl Site { pub fn fetch(&self, path: &str) { self.client.get(path); } }",
        'impl Site { pub fn fetch(&self, path: &str) { self.client.post(format!("/v1{path}")); } }',
        'fn mounted() { axum::Router::new().nest("/test", web::app()); }',
    ),
    "web/tests/api.rs": _source(
        "mod common;",
        'fn wrapped(site: common::Site) { site.fetch("/items"); }',
        'fn built() { axum::http::Request::get(format!("{}/items/1", base::API)).body(()); }',
        'fn tested() { actix_web::test::TestRequest::get().uri("/v1/items").to_request(); }',
    ),
}
