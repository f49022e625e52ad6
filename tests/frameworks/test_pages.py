"""The pages, handlers and entry points of Next.js, Nuxt, SvelteKit, React Router and Vue Router."""


def reached(project, route):
    (node,) = [id for id in project.nodes if id.endswith(f"::{route}")]
    return project.targets(node, "calls")


NEXT = """
    #- web/package.json
    { "dependencies": { "next": "15", "react": "19" } }
    #- web/src/middleware.ts
    export function middleware() {}
    export const config = { matcher: ["/api/:path*"] }
    #- web/src/app/layout.tsx
    export default function Frame() {}
    #- web/src/app/(shop)/items/[id]/page.tsx
    import { save } from "../../../actions"
    export function generateMetadata() {}
    export default function Item() { return <form action={save.bind(null, 1)} /> }
    #- web/src/app/docs/[[...slug]]/page.tsx
    export default function Docs() {}
    #- web/src/app/_private/page.tsx
    export default function Hidden() {}
    #- web/src/app/api/items/route.ts
    async function list() {}
    export { list as GET }
    export const POST = guarded(async () => {})
    #- web/src/app/sitemap.ts
    export default function sitemap() {}
    #- web/src/app/actions.ts
    "use server"
    export async function save() {}
    async function inner() {}
    #- web/src/pages/old/index.tsx
    export default function Old() {}
    export function getServerSideProps() {}
    #- web/src/pages/api/ping.ts
    export default function ping() {}
    #- web/src/Menu.tsx
    import dynamic from "next/dynamic"
    import Link from "next/link"
    import { useRouter } from "next/navigation"
    const Chart = dynamic(() => import("./Chart"))
    export function Menu({ id }) {
        const router = useRouter()
        router.push("/old?full=1")
        return <Link href={`/items/${id}`}><Chart /></Link>
    }
    #- web/src/Chart.tsx
    export default function Drawing() {}
"""


def test_nextjs(project):
    project.write(NEXT)
    assert project.routes() == {
        "GET /items/{}": {"Item"},
        "GET /docs": {"Docs"},
        "GET /docs/{}": {"Docs"},
        "GET /api/items": {"list"},
        "POST /api/items": {"POST"},
        "GET /sitemap.xml": {"sitemap"},
        "GET /old": {"Old"},
        "ANY /api/ping": {"ping"},
    }
    page = "web/src/app/(shop)/items/[id]/page.tsx"
    assert reached(project, "GET /items/{}") == {
        f"{page}::Item",
        f"{page}::generateMetadata",
        "web/src/app/layout.tsx::Frame",
    }
    assert "web/src/middleware.ts::middleware" in reached(project, "ANY /api/ping")
    assert project.nodes[f"{page}::GET /items/{{}}"]["source_location"] == "L3"
    assert "web/src/app/actions.ts::save" in project.targets(f"{page}::Item", "calls")
    assert project.entry_points("web/src/app/actions.ts") == {"save"}
    assert project.entry_points("web/src/pages/old/index.tsx") == {"Old", "getServerSideProps"}
    assert "web/src/Chart.tsx::Drawing" in project.targets("web/src/Menu.tsx::Chart", "calls")
    assert project.uses("web/src/Menu.tsx") == {
        "GET /old": {"web/src/pages/old/index.tsx::GET /old"},
        "GET /items/{}": {f"{page}::GET /items/{{}}"},
    }
    project.write({"web/next.config.js": "module.exports = withPlugin({ basePath: '/v2' })"})
    assert "GET /v2/old" in project.routes()
    assert all(project.uses("web/src/Menu.tsx").values())


def test_review_fails_on_a_moved_page_that_is_still_linked(project):
    project.git("init")
    project.commit(NEXT)
    project.move("web/src/pages/old", "web/src/pages/new")
    project.commit()
    printed = project.run("review", "--base", "HEAD~1", "--dry-run", status=1)
    assert "uses the page GET /old, which was renamed" in printed.stdout


def test_nuxt(project):
    project.write("""
    #- package.json
    { "dependencies": { "nuxt": "^3.15.0" } }
    #- nuxt.config.ts
    export default defineNuxtConfig({})
    #- pages/users.vue
    <script setup>definePageMeta({ middleware: ["signed-in"], layout: "wide" })</script>
    #- pages/users/[id].vue
    <script setup>
    const router = useRouter()
    function back() { navigateTo("/"); router.push({ name: "users-id" }) }
    </script>
    #- pages/index.vue
    <template><p /></template>
    #- layouts/wide.vue
    <template><slot /></template>
    #- middleware/signedIn.ts
    export default function signedIn() {}
    #- server/api/users/[id].delete.ts
    export default defineEventHandler(() => {})
    #- server/routes/health.ts
    export default function health() {}
    #- server/middleware/log.ts
    export default function log() {}
    """)
    assert project.routes().keys() == {
        "GET /",
        "GET /users",
        "GET /users/{}",
        "DELETE /api/users/{}",
        "ANY /health",
    }
    assert reached(project, "GET /users/{}") == {
        "pages/users/[id].vue",
        "pages/users.vue",
        "layouts/wide.vue",
        "middleware/signedIn.ts::signedIn",
    }
    assert reached(project, "ANY /health") == {
        "server/routes/health.ts::health",
        "server/middleware/log.ts::log",
    }
    assert project.uses("pages/users.vue") == {
        "wide": {"layouts/wide.vue"},
        "signed-in": {"middleware/signedIn.ts"},
    }
    assert project.uses("pages/users/[id].vue") == {
        "GET /": {"pages/index.vue::GET /"},
        "users-id": {"pages/users/[id].vue::GET /users/{}"},
    }
    project.write(
        {"package.json": '{ "dependencies": { "nuxt": "^2.17.0" } }', "pages/_tag.vue": "<template />"}
    )
    assert "GET /{}" in project.routes()


def test_sveltekit(project):
    project.write("""
    #- package.json
    { "devDependencies": { "@sveltejs/kit": "2" } }
    #- src/hooks.server.ts
    export function handle() {}
    #- src/routes/+layout.ts
    export const load = () => {}
    #- src/routes/(app)/+layout.svelte
    <slot />
    #- src/routes/(app)/[[lang]]/notes/+page.svelte
    <p />
    #- src/routes/(app)/[[lang]]/notes/+page.server.ts
    import { redirect } from "@sveltejs/kit"
    export function load() { redirect(303, "/bare") }
    export const actions = { add: async () => {}, async drop() {} }
    #- src/routes/(app)/bare/+page@.svelte
    <p />
    #- src/routes/api/[...rest]/+server.ts
    export function PUT() {}
    #- src/params/hex.ts
    export function match() {}
    """)
    routes, notes = project.routes(), "src/routes/(app)/[[lang]]/notes"
    assert routes.keys() == {
        *("GET /notes", "GET /{}/notes", "POST /notes", "POST /{}/notes"),
        *("GET /bare", "PUT /api", "PUT /api/{}"),
    }
    assert routes["POST /notes"] == {"actions.add", "actions.drop"}
    everywhere = {"src/hooks.server.ts::handle", "src/routes/+layout.ts::load"}
    assert reached(project, "GET /notes") == everywhere | {
        f"{notes}/+page.svelte",
        f"{notes}/+page.server.ts::load",
        "src/routes/(app)/+layout.svelte",
    }
    assert reached(project, "GET /bare") == everywhere | {"src/routes/(app)/bare/+page@.svelte"}
    assert project.entry_points("src/params/hex.ts") == {"match"}
    assert all(project.uses(f"{notes}/+page.server.ts")["GET /bare"])


def test_vue_router(project):
    project.write("""
    #- routes.js
    import Shell from "./Shell.vue"
    function signedIn() {}
    export default [
        { path: "/users", component: Shell, beforeEnter: [signedIn], children: [
            { path: ":id(\\\\d+)", name: "user", component: () => import("./User.vue") },
            { path: "/me", component: () => import("./User.vue") },
        ] },
    ]
    #- router.js
    import { createRouter } from "vue-router"
    import routes from "./routes"
    export const router = createRouter({ routes })
    #- Shell.vue
    <script>export default { methods: { go() { this.$router.push({ name: "user" }) } } }</script>
    #- User.vue
    <script setup>
    import { useRouter } from "vue-router"
    const router = useRouter()
    router.push("/users/7")
    </script>
    """)
    assert project.routes().keys() == {"GET /users", "GET /users/{}", "GET /me"}
    assert reached(project, "GET /me") == {"User.vue", "Shell.vue", "routes.js::signedIn"}
    assert project.nodes["routes.js::GET /me"]["source_location"] == "L6"
    assert project.uses("Shell.vue") == {"user": {"routes.js::GET /users/{}"}}
    assert project.uses("User.vue") == {"GET /users/7": {"routes.js::GET /users/{}"}}


def test_react_router(project):
    project.write("""
    #- main.tsx
    import { lazy } from "react"
    import { createBrowserRouter } from "react-router-dom"
    import { Admin, Guard, Home, Shell } from "./views"
    const Stats = lazy(() => import("./late").then((module) => ({ default: module.Stats })))
    export const router = createBrowserRouter([
        { path: "/", element: <Shell />, children: [
            { index: true, Component: Home },
            { path: "late/:id", lazy: () => import("./late") },
            { path: "stats", element: <Guard><Stats /></Guard> },
            { path: "admin/*", element: <Admin /> },
        ] },
    ])
    #- late.tsx
    export function Component() {}
    export function loader() {}
    export function Stats() {}
    #- views.tsx
    import { Link, Route, Routes, useNavigate } from "react-router-dom"
    export function Shell() { return <Guard><Link to="/stats" /></Guard> }
    export function Guard() {}
    function Users() {}
    export function Home() {
        const navigate = useNavigate()
        return <Link to="/admin/users/7" onClick={() => navigate("/stats")} />
    }
    export function Admin({ open }) {
        return <Routes><Route path="users">{open && <Route path=":id" element={<Users />} />}</Route></Routes>
    }
    """)
    assert project.routes() == {
        "GET /": {"Shell", "Home"},
        "GET /late/{}": {"Component"},
        "GET /stats": {"Stats"},
        "GET /admin/{}": {"Admin"},
        "GET /admin/users/{}": {"Users"},
    }
    assert reached(project, "GET /late/{}") == {"late.tsx::Component", "late.tsx::loader", "views.tsx::Shell"}
    assert "views.tsx::Guard" in reached(project, "GET /stats")
    assert "late.tsx::Stats" in project.targets("main.tsx::Stats", "calls")
    assert project.uses("views.tsx") == {
        "GET /admin/users/7": {"views.tsx::GET /admin/users/{}"},
        "GET /stats": {"main.tsx::GET /stats"},
    }


def test_react_router_below_a_layout(project):
    project.write("""
    #- main.jsx
    import { createBrowserRouter, Link, Route, Routes } from "react-router-dom"
    function Users() {}
    function AdminRoutes() { return <Routes><Route path="users" element={<Users />} /></Routes> }
    function Layout() { return <div><Link to="/admin/users" /><AdminRoutes /></div> }
    export const router = createBrowserRouter([{ path: "/admin/*", element: <Layout /> }])
    """)
    assert project.routes().keys() == {"GET /admin/{}", "GET /admin/users"}


def test_react_router_as_a_framework(project):
    project.write("""
    #- app/routes.ts
    import { index, layout, prefix, route } from "@react-router/dev/routes"
    import { flatRoutes } from "@react-router/fs-routes"
    export default [
        index("./home.tsx"),
        layout("./frame.tsx", [...prefix("shop", [route(":id", "./item.tsx")])]),
        ...(await flatRoutes()),
    ]
    #- app/home.tsx
    export default function Home() {}
    #- app/frame.tsx
    export default function Frame() {}
    #- app/item.tsx
    export default function Item() {}
    export function action() {}
    #- app/routes/_feeds.$name[.]xml/route.ts
    export function loader() {}
    """)
    assert project.routes() == {
        "GET /": {"Home"},
        "GET /shop/{}": {"Item"},
        "POST /shop/{}": {"action"},
        "GET /{}.xml": {"loader"},
    }
    assert "app/frame.tsx::Frame" in reached(project, "GET /shop/{}")
