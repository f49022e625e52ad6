"""Front ends whose routes come from files' paths and from trees of records, with links and stores."""

from tests.choices import one_of

_PAGE = one_of(
    "export default function Page() {}",
    "export default function Page() {}\nexport function generateMetadata() {}\nexport function loader() {}",
    "export { default, GET } from '../../parts'",
    "export function action() {}",
)
_LINKS = one_of(
    "import Link from 'next/link'\nexport const Menu = () => <Link href='/items/7' />",
    "import { redirect } from 'next/navigation'\nexport function go() { redirect('/old') }",
    "import { Link } from 'react-router'\nexport const Menu = () => <Link to='/shop/7' />",
    "import { lazy } from 'react'\nexport const Late = lazy(() => import('./parts'))",
    "import { useCart } from './store'\nexport function buy() { useCart().add() }",
    "import { cart } from './store'\nexport function buy() { cart.actions.add() }",
    "import { save } from './parts'\nexport const Form = () => <form action={save} />",
)

FILES = {
    "site/package.json": one_of(
        '{"dependencies": {"next": "15"}}',
        '{"dependencies": {"next": "15", "react-router": "7"}}',
        '{"dependencies": {"nuxt": "3", "@sveltejs/kit": "2"}}',
        '{"dependencies": {"nuxt": "2"}}',
    ),
    "site/next.config.js": one_of(
        "module.exports = { basePath: '/v2' }",
        "module.exports = { pageExtensions: ['ts'], redirects() {} }",
    ),
    "site/middleware.ts": one_of(
        "export function middleware() {}",
        "export function middleware() {}\nexport const config = { matcher: '/items/:id' }",
    ),
    "site/app/layout.tsx": _PAGE,
    "site/app/items/page.tsx": _PAGE,
    "site/app/items/[id]/page.tsx": _PAGE,
    "site/app/api/route.ts": one_of("export function POST() {}", "export * from '../../parts'"),
    "site/app/routes.ts": one_of(
        "import { route } from '@react-router/dev/routes'\n"
        "export default [route('shop/:id', './items/page.tsx')]",
        "import { flatRoutes } from '@react-router/fs-routes'\n"
        "export default flatRoutes({ rootDirectory: 'items' })",
    ),
    "site/pages/old.tsx": _PAGE,
    "site/parts.tsx": one_of(
        "export default function Part() {}\nexport function GET() {}",
        "'use server'\nexport async function save() {}",
        "import { Route } from 'react-router'\n"
        "export default function Part() { return <Route path=':id' /> }",
        "export const records = [{ path: '/shop/:id', name: 'shop', component: () => import('./menu') }]",
    ),
    "site/menu.tsx": _LINKS,
    "site/router.tsx": one_of(
        "import { createHashRouter } from 'react-router'\nimport Part from './parts'\n"
        "createHashRouter([{ path: 'shop/*', element: <Part /> },"
        "{ path: 'x', lazy: () => import('./parts') }])",
        "import { createRouter } from 'vue-router'\nimport { records } from './parts'\n"
        "const router = createRouter({ routes: records })\nrouter.push({ name: 'shop' })",
    ),
    "site/store.ts": one_of(
        "import { createSlice } from '@reduxjs/toolkit'\n"
        "export const cart = createSlice({ reducers: { add() {} } })",
        "import { create } from 'zustand'\nexport const useCart = create(() => ({ add() {} }))",
        "import { defineStore } from 'pinia'\n"
        "export const useCart = defineStore('c', { actions: { add() {} } })",
    ),
    "site/nuxt.config.ts": one_of("export default defineNuxtConfig({})", "export default { srcDir: 'src' }"),
    "site/pages/_id.vue": one_of(
        "<script setup>definePageMeta({ layout: 'wide', middleware: 'guard' }); navigateTo('/old')</script>",
        "<script>export default { layout: 'wide' }</script>",
    ),
    "site/layouts/wide.vue": one_of("<template><slot /></template>"),
    "site/middleware/guard.ts": _PAGE,
    "site/server/api/items.get.ts": _PAGE,
    "site/svelte.config.js": one_of(
        "export default { kit: { paths: { base: '/kit' } } }", "export default {}"
    ),
    "site/src/hooks.server.ts": one_of("export function handle() {}"),
    "site/src/routes/+layout.ts": one_of("export function load() {}", ""),
    "site/src/routes/old/+page.server.ts": one_of(
        "import { redirect } from '@sveltejs/kit'\nexport function load() { redirect(303, '/old') }",
        "import { save } from '../../../parts'\nexport const actions = { save }",
    ),
}
