"""The requests of scripts: each client, the project's own wrappers, and generated clients."""

import re

import pytest

from tests import work
from tests.scenario import Project, full_build, split_files

SERVER = """
#- server/app.py
from fastapi import FastAPI
app = FastAPI()
@app.get("/api/items")
def items(): ...
@app.post("/api/items")
def create(): ...
@app.get("/api/items/{id}")
def item(id): ...
@app.put("/api/items/{id}")
def update(id): ...
@app.delete("/api/items/{id}")
def delete(id): ...
@app.get("/api/items/{id}/notes")
def notes(id): ...
@app.get("/api/items/latest")
def latest(): ...
@app.get("/api/tags")
def tags(): ...
@app.get("/api/tags/{id}")
def tag(id): ...
@app.get("/{anything:path}")
def front_end(anything): ...
"""

# A comment lists what its line requests. `?` marks an INFERRED edge, and `!` a request that fits no route.
CLIENTS = """
#- web/plain.js
const BASE = import.meta.env.API
fetch('/api/items?page=' + page) //> GET /api/items
window.fetch(`/api/items/${id}`, { method: 'delete' }) //> DELETE /api/items/{}
fetch(new Request('/api/items', { method: 'POST' })) //> POST /api/items
fetch(`${BASE}/api/tags/`) //> GET /api/tags?
fetch('http://localhost:8000/api/tags') //> GET /api/tags?
fetch(new URL('/api/items/latest', location.origin)) //> GET /api/items/latest
fetch('/api/items', { method }) //> GET /api/items?, POST /api/items?
fetch('/api/gone') //> GET /api/gone!
fetch(somewhere) //> GET {}!
fetch('https://example.com/api/items')
fetch(`https://${team}.example.com/api/items`)
$fetch('/items', { baseURL: '/api', method: 'POST' }) //> POST /api/items
useFetch(() => `/api/tags/${id}`) //> GET /api/tags/{}
$.ajax({ url: '/api/items', type: 'POST' }) //> POST /api/items
export function load({ fetch }) { return fetch('/api/tags') } //> GET /api/tags
export function twice() {
  let url = '/api/tags'
  fetch(url) //> GET /api/tags
  url = '/api/items'
  fetch(url) //> GET /api/items
  const options = {}
  options.method = 'POST'
  fetch(url, options) //> POST /api/items
}
#- web/no_clients.js
import { http } from 'msw'
function fetch(key) {}
fetch('/api/items')
new Map().get('/api/items')
http.get('/api/items', () => {})
#- web/instance.ts
import axios from 'axios'
export const api = axios.create({ baseURL: '/api/' })
export const other = axios.create({ baseURL: 'https://example.com' })
export const late = axios.create()
late.defaults.baseURL = '/api/items'
export const scoped = axios.create({ baseURL: '/api' })
scoped.interceptors.request.use((config) => { config.url = `/items/${current()}${config.url}` })
#- admin/package.json
{}
#- admin/prefix.ts
import { HttpClient } from '@angular/common/http'
export const apiInterceptor = (request, next) => next(request.clone({ url: `/api${request.url}` }))
export const tags = (http: HttpClient) => http.get('/tags') //> GET /api/tags?
#- web/libraries.ts
import axios from 'axios'
import ky from 'ky'
import createClient from 'openapi-fetch'
import { api, other, late, scoped } from './instance'
await api.get<Item>(`items/${id}`) //> GET /api/items/{}
api({ url: '/items', method: 'post' }) //> POST /api/items
api.request({ url: '/tags' }) //> GET /api/tags
axios.put('/items/1', body, { baseURL: '/api' }) //> PUT /api/items/{}
late.get('/latest') //> GET /api/items/latest
scoped.get('/notes') //> GET /api/items/{}/notes?
other.get('/api/items')
api.getUri('/items')
ky.create({ prefixUrl: '/api' }).extend({ retry: 1 }).post('items').json() //> POST /api/items
const client = createClient({ baseUrl: '/api' })
client.GET('/items/{id}/notes') //> GET /api/items/{}/notes
#- web/hooks.ts
import { useCallback } from 'react'
function send(method, url, options = {}) { return fetch(url, { method, ...options }) }
export function useApi() {
  const full = (url: string) => url.startsWith('http') ? url : `${process.env.base || ''}/api${url}`
  return { get: useCallback((url) => send('GET', full(url)), []), del: (url) => send('DELETE', full(url)) }
}
export function useRemoval(path: string) {
  const { del } = useApi()
  return { run: () => del(path) }
}
export function Table({ sourcePath }) { useApi().get(sourcePath) }
export function getItem(id) { return useApi().get(`/items/${id}`) } //> GET /api/items/{}
#- web/Page.tsx
import { useApi, useRemoval, getItem, Table } from './hooks'
export function Page({ id }) {
  const { get } = useApi()
  get(id ? `/tags/${id}` : '/tags') //> GET /api/tags, GET /api/tags/{}
  get('https://example.com/api/tags')
  useRemoval(`/items/${id}`) //> DELETE /api/items/{}
  getItem(id)
  return <Table sourcePath="/items" /> //> GET /api/items
}
#- web/choice.js
import axios from 'axios'
function call(verb, url) {
  if (verb === 'get') return axios.get(url)
  return axios.post(url)
}
const indexed = (verb, url) => axios[verb](url)
const withDefault = ({ url, method = 'GET' }) => fetch(url, { method })
const list = (name) => call('get', `/api/${name}`) //> GET /api/{}!
call('post', '/api/items') //> POST /api/items
indexed('put', '/api/items/1') //> PUT /api/items/{}
withDefault({ url: '/api/items' }) //> GET /api/items
const put = (...given) => axios.put(...given)
put('/api/items/2', body) //> PUT /api/items/{}
list('tags') //> GET /api/tags
#- web/resource.ts
import { HttpClient } from '@angular/common/http'
export abstract class Resource {
  protected name: string
  constructor(protected http: HttpClient, private base: string) {}
  protected url(id: number = null, action?: string) {
    let url = `${this.base}/${this.name}`
    if (id !== null) url += `/${id}`
    if (action) { url += `/${action}` }
    return url
  }
  list() { return this.http.get(this.url()) }
  cached() { return this.list() }
  read(id: number) { return this.http.request('GET', this.url(id)) }
}
#- web/services.ts
import { Resource } from './resource'
export class Items extends Resource { //> GET /api/items?, GET /api/items/{}?
  constructor(http) { super(http, '/api'); this.name = 'items' }
  notes(item) { return this.http.get(this.url(item.id, 'notes')) } //> GET /api/items/{}/notes
}
export class Tags extends Resource { //> GET /api/tags?, GET /api/tags/{}?
  name = 'tags'
  constructor(http) { super(http, '/api') }
}
#- web/view.ts
import { inject } from '@angular/core'
import { HttpClient } from '@angular/common/http'
import { Items, Tags } from './services'
export class View {
  http = inject(HttpClient)
  url = signal('')
  notesUrl = computed(() => `${this.url()}/notes`)
  open(id) { this.url.set(`/api/items/${id}`) }
  notes() { this.http.get(this.notesUrl()) } //> GET /api/items/{}/notes
  constructor(private items: Items, private labels: Tags) {}
  show(id) {
    this.labels.cached() //> GET /api/tags
    this.items.read(id) //> GET /api/items/{}
    this.items.notes(id)
    this.http.delete(`api/items/${id}`) //> DELETE /api/items/{}?
  }
}
#- web/transport.ts
import type { AxiosInstance } from 'axios'
export interface Transport { post(url: string): unknown }
const safely = (send, url) => send(url)
export function transport(instance: AxiosInstance): Transport {
  return { post(url) { return safely(instance.post, url) } }
}
#- web/store.ts
import { Transport } from './transport'
const routes = { items: '/api/items' }
export class Store {
  constructor(private requests: Transport) {}
  add() { return this.requests.post(routes.items) } //> POST /api/items
}
class Collection {
  constructor(private path: string) {}
  all() { return fetch(this.path) }
}
const labels = new Collection('/api/tags')
labels.all() //> GET /api/tags
#- generated/fetch/runtime.ts
export const BASE_PATH = "http://localhost/api".replace(/\\/+$/, "")
export class BaseAPI { protected async request(context) {} }
#- generated/fetch/ItemsApi.ts
import * as runtime from './runtime'
export class ItemsApi extends runtime.BaseAPI {
  async updateRaw(given) {
    let urlPath = `/items/{id}`
    urlPath = urlPath.replace(`{${"id"}}`, encodeURIComponent(String(given.id)))
    return this.request({ path: urlPath, method: 'PUT' }) //> PUT /api/items/{}
  }
}
#- generated/axios/base.ts
export const BASE_PATH = "/api".replace(/\\/+$/, "")
#- generated/axios/api.ts
export const ItemsApiAxiosParamCreator = function (configuration) {
  return { create: async (options = {}) => {
    const localVarPath = `/items`
    const made = new URL(localVarPath, DUMMY_BASE_URL) //> POST /api/items
    const localVarRequestOptions = { method: 'POST', ...options }
    return { url: toPathString(made), options: localVarRequestOptions }
  } }
}
#- generated/older/sdk.ts
import { request as __request } from './core/request'
export const OpenAPI = { BASE: '' }
OpenAPI.BASE = '/api'
export const readTag = () => __request(OpenAPI, { method: 'GET', url: '/tags/{id}' }) //> GET /api/tags/{}
#- generated/hey/client/client.gen.ts
export const createClient = (config) => ({ get(options) {} })
#- generated/hey/sdk.gen.ts
import { createClient } from './client/client.gen'
const client = createClient(createConfig({ baseUrl: '/api' }))
export const tags = (options) => (options?.client ?? client).get({ url: '/tags' }) //> GET /api/tags
#- generated/orval.ts
import { api } from '../web/instance'
const customInstance = (config, options) => api({ ...config, ...options })
const remove = (id) => customInstance({ url: `/items/${id}`, method: 'DELETE' }) //> DELETE /api/items/{}
const getTagsUrl = (query) => query.length > 0 ? `/api/tags?${query}` : `/api/tags`
export const tags = (query, init) => fetch(getTagsUrl(query), { ...init, method: 'GET' }) //> GET /api/tags
#- node/servers.test.ts
import express from 'express'
import Fastify from 'fastify'
import { Hono } from 'hono'
import request from 'supertest'
const app = express(), hono = new Hono(), fastify = Fastify()
app.delete('/express/:id', () => {})
hono.post('/hono', () => {})
fastify.put('/fastify', () => {})
let agent
beforeAll(() => { agent = request.agent(app) })
request(app).del('/express/1').expect(200) //> DELETE /express/{}
agent.delete('/express/2') //> DELETE /express/{}
hono.request('http://example.com/hono', { method: 'POST' }) //> POST /hono
fastify.inject({ method: 'PUT', url: '/fastify' }) //> PUT /fastify
test('by a fixture', ({ request }) => request.get('/api/tags')) //> GET /api/tags?
"""


@pytest.fixture(scope="module")
def built(built_project):
    return built_project(SERVER + CLIENTS)


def _requests(project, path):
    found = {}
    for use in [one for one in project.sites(path).uses if one.kind == "route"]:
        edges = [project.edge(use.source, target, "requests") for target in use.targets]
        labels = [(project.nodes[edge["target"]]["label"], edge["confidence"]) for edge in edges]
        found.setdefault(use.line, set()).update(labels or [(f"{use.name}!", "")])
    return found


@pytest.mark.parametrize("path", split_files(CLIENTS))
def test_each_line_requests_what_its_comment_says(built, path):
    lines = enumerate(split_files(CLIENTS)[path].splitlines(), 1)
    said = {number: line.partition("//> ")[2].split(", ") for number, line in lines if "//> " in line}
    found = _requests(built, path)
    assert {line: {label for label, _ in labels} for line, labels in found.items()} == {
        line: {label.removesuffix("?") for label in labels} for line, labels in said.items()
    }
    # One edge holds all the sites of a function, and is EXTRACTED if any of them is.
    sure = {label for labels in said.values() for label in labels if not re.search("[?!]$", label)}
    assert {label for labels in found.values() for label, how in labels if how == "EXTRACTED"} == sure


def test_a_request_that_two_services_answer_is_inferred_to_each(project):
    service = "from flask import Flask\napp = Flask(__name__)\n@app.get('/health')\ndef health(): ..."
    project.write({"a/app.py": service, "b/app.py": service, "web.js": "fetch('/health')"})
    edges = [edge for edge in project.links if edge["relation"] == "requests"]
    assert {(edge["target"], edge["confidence"], edge["via"]) for edge in edges} == {
        (f"{name}/app.py::GET /health", "INFERRED", "script_clients") for name in "ab"
    }


WRAPPED = """
#- web/api.js
export const call = (method, path) => fetch(`/api${path}`, { method })
#- web/items.js
import { call } from './api'
export const update = (id) => call('PUT', `/items/${id}`)
#- web/tags.js
import { call } from './api'
export const tags = () => call('GET', '/tags')
"""


def test_review_fails_on_a_route_that_is_still_requested(project):
    project.git("init")
    project.commit(SERVER + WRAPPED)
    changed = split_files(SERVER)["server/app.py"].replace("app.put", "app.patch")
    project.commit({"server/app.py": changed.replace('"/api/tags"', '"/api/labels"')})
    printed = project.run("review", "--base", "HEAD~1", "--dry-run", status=1).stdout
    assert "requests PUT /api/items/{}, which was removed" in printed
    assert "requests GET /api/tags, which was renamed" in printed


def test_an_edit_relinks_only_the_files_that_it_concerns(project):
    project.write(SERVER + WRAPPED)
    assert project.edit("server/app.py", "app.put", "app.patch").relinked == 2
    assert project.edit("web/api.js", "export", "const unrelated = 1\nexport").relinked == 1
    assert project.edit("web/api.js", "/api$", "/v2$").relinked == 3
    assert project.uses("web/tags.js") == {"GET /v2/tags": set()}


def test_wrappers_that_call_each_other_or_double_a_url_end(project):
    doubled = "".join(f"const url{n + 1} = (p) => url{n}(p) + url{n}(p + '/')\n" for n in range(40))
    fanned = "".join(f"const api{n + 1} = (p) => [api{n}(p + 'a'), api{n}(p + 'b')]\n" for n in range(30))
    project.put(
        {"deep.js": f"const url0 = (p) => p, api0 = (p) => fetch(p)\n{doubled}{fanned}fetch(url40('/'))"}
    )
    project.write(f"""{SERVER}
#- a.js
import {{ again }} from './b'
export function send(url) {{ return fetch(url).catch(() => again(url)) }}
send('/api/tags')
#- b.js
import {{ send }} from './a'
export const again = (url) => send(url)
again('/api/items')
""")
    assert {(source, target.partition("::")[2]) for source, target in project.edges("requests")} == {
        ("a.js", "GET /api/tags"),
        ("b.js", "GET /api/items"),
    }


def test_a_walk_over_a_tree_is_not_searched_for_a_client_by_every_way(tmp_path):
    def work_for(count):
        choices = (" || ".join(f"n{step}.link{at}" for at in range(count)) for step in range(5))
        steps = "".join(f"const n{step + 1} = {choice};\n" for step, choice in enumerate(choices))
        project = Project(tmp_path / str(count))
        project.put(SERVER)
        project.put({"walk.js": f"function walk(n0, url) {{ {steps} n5.get(url) }}\nfetch('/a')"})
        return work.calls_made(full_build, project.root)

    _, few, many = map(work_for, (1, 2, 5))
    assert many / few < 3
