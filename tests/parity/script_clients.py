"""Clients whose URLs come from other files: wrappers, bases, subclasses and interfaces."""

from tests.choices import one_of

_SERVER = "from flask import Flask\napp = Flask(__name__)\n"

FILES = {
    "server/app.py": one_of(
        _SERVER + "@app.get('/api/items')\ndef items(): ...",
        _SERVER + "@app.get('/api/<name>')\ndef any(name): ...\n@app.post('/v2/items')\ndef add(): ...",
    ),
    "web/package.json": one_of("{}", '{"dependencies": {"axios": "1"}}'),
    "web/base.ts": one_of(
        "export const base = '/api'",
        "export const base = 'https://example.com'",
        "import make from 'openapi-fetch'\nexport const api = make({ baseUrl: '/api' })",
        "import axios from 'axios'\nexport const base = ''\naxios.defaults.baseURL = '/v2'",
        "import axios from 'axios'\naxios.interceptors.request.use((c) => { c.url = '/v2' + c.url })",
    ),
    "web/send.ts": one_of(
        "import { base } from './base'\nexport const send = (path) => fetch(base + path)",
        "import axios from 'axios'\nexport function send(path) { return axios.post(path) }",
        "import { again } from './page'\nexport const send = (path) => fetch('/api' + path) || again(path)",
        "export function send(path) {}",
    ),
    "web/resource.ts": one_of(
        "import { send } from './send'\n"
        "export abstract class Resource { name: string; list() { return send(`/${this.name}`) } }",
        "export interface Sender { get(url: string): unknown }\n"
        "export class Resource { requests: Sender; name = ''; list() { this.requests.get(this.name) } }",
    ),
    "web/sender.ts": one_of(
        "import { Sender } from './resource'\n"
        "export class Real implements Sender { get(url) { return fetch('/api/' + url) } }",
        "export class Real { get(url) { return fetch(url) } }",
    ),
    "web/items.ts": one_of(
        "import { Resource } from './resource'\nexport class Items extends Resource { name = 'items' }",
        "import { Resource } from './resource'\n"
        "export class Items extends Resource { constructor() { super(); this.name = 'tags' } }",
    ),
    "web/page.ts": one_of(
        "import { Items } from './items'\nexport function show(items: Items) { items.list() }",
        "import { send } from './send'\nexport const again = (path) => send(path)\nagain('/items')",
        "import { api } from './base'\napi.GET('/items')",
        "fetch('/api/items')",
    ),
}
