"""Templates that use components, their props and mixins: imported, registered, and found in folders."""

from tests.choices import one_of

_CHILD = one_of(
    "<script setup>defineProps(['size'])</script>",
    "<script setup lang='ts'>import type { Props } from '../shared'\ndefineProps<Props>()</script>",
    "<template><NuxtLink to='/cart' /></template>",
    "<script>import base from '../shared'\nexport default { mixins: [base] }</script>"
    "<template>{{ go() }}</template>",
    "<script>export default { props: { tone: { required: true } } }</script><template>{{$attrs}}</template>",
)

FILES = {
    "ui/package.json": one_of(
        '{"dependencies": {"nuxt": "3"}}',
        '{"dependencies": {"nuxt": "2"}}',
        '{"dependencies": {"unplugin-vue-components": "1"}}',
    ),
    "ui/nuxt.config.ts": one_of(
        "export default defineNuxtConfig({})",
        "export default defineNuxtConfig({ components: [{ path: '~/components', pathPrefix: false }] })",
    ),
    "ui/components/Card.vue": _CHILD,
    "ui/components/base/Card.vue": _CHILD,
    "ui/src/components/Chip.vue": _CHILD,
    "ui/shared.ts": one_of(
        "export interface Props { size: number }\nexport default { methods: { go() {} } }",
        "export interface Props { tone?: string }\nexport default { props: { size: Number } }",
        "import Chip from './components/Card.vue'\nexport default { components: { Chip } }",
    ),
    "ui/main.ts": one_of(
        "import Card from './components/Card.vue'\napp.component('Chip', Card)",
        "app.component('base-card', () => import('./src/components/Chip.vue'))",
        "app.component(name, all[name])",
    ),
    "ui/utils/go.ts": one_of("export function go() {}", "export function stop() {}"),
    "ui/pages/cart.vue": one_of(
        "<template><Card size='1' @click='go' /><BaseCard tone='a' /><chip /></template>",
        "<script>import base from '../shared'\nexport default { extends: base }</script>"
        "<template><Chip :size='go()' /></template>",
    ),
    "ui/Row.svelte": one_of("<script>export let size</script>", "<script>let { tone } = $props()</script>"),
    "ui/page.astro": one_of(
        "---\nimport Row from './Row.svelte'\n---\n{[1].map((one) => <Row size={one} />)}",
        "---\nimport Card from './components/Card.vue'\n---\n<Card tone='a' />",
    ),
}
