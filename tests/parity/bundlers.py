"""Aliases, auto-imports, built entries, globs, platform files and pages."""

from tests.choices import one_of, some_lines

_EXPORTS = some_lines(
    "export function one() { two() }",
    "export const two = () => ref(new Cart())",
    "export class Cart { add() {} }",
    "export default function () {}",
    "export * from '../lib/a'",
    "document.body",
)
_USER = some_lines(
    *(
        f"import {{ one }} from '{name}'; one()"
        for name in ("@/lib/a", "~/utils/b", "x/a", "#imports", "kit")
    ),
    "import { two } from './lib/a'",
    "two().value.add(); b()",
    "import.meta.glob(['./lib/*', '@/utils/*.ts'])",
    "require.context('./utils', true, /b/); import(`./lib/${name}.ts`)",
    "new URL('./lib/a.ts', import.meta.url)",
)

FILES = {
    "inn/package.json": one_of(
        '{"workspaces": ["kit"], "dependencies": {"nuxt": "3", "vite": "6"}}',
        '{"workspaces": ["kit"], "dependencies": {"nuxt": "4", "expo": "52"}}',
        '{"jest": {"moduleNameMapper": {"^x/(.*)": "<rootDir>/lib/$1"}}}',
    ),
    "inn/nuxt.config.ts": one_of(
        "export default {}",
        "export default defineNuxtConfig({ srcDir: 'app', extends: ['./kit'] })",
        "export default defineNuxtConfig({ imports: { dirs: ['lib'] }, alias: { x: './lib' } })",
    ),
    "inn/vite.config.ts": one_of(
        "import { lib } from './places'\nexport default { resolve: { alias: { x: lib } } }",
        "export default { resolve: { alias: [{ find: /^@/, replacement: __dirname }] } }",
    ),
    "inn/webpack.config.js": one_of("module.exports = { resolve: { alias: { x: __dirname + '/lib' } } }", ""),
    "inn/places.ts": one_of(*(f"export const lib = __dirname + '/{name}'" for name in ("lib", "kit/utils"))),
    "inn/.babelrc": one_of('{"plugins": [["module-resolver", {"alias": {"x": "./lib"}}]]}', "{}"),
    "inn/svelte.config.js": one_of("export default { kit: { alias: { x: 'kit/utils' } } }", ""),
    "inn/kit/package.json": one_of(
        '{"name": "kit", "main": "dist/a.js", "scripts": {"build": "tsup utils/a.ts"}}',
        '{"name": "kit", "main": "dist/a.js"}',
    ),
    "inn/kit/tsup.config.ts": one_of("export default defineConfig({ entry: ['utils/*'] })", ""),
    "inn/kit/nuxt.config.ts": one_of("export default {}"),
    "inn/index.html": some_lines(
        '<script src="/main.ts"></script>', "<script type=\"module\">import { one } from '@/lib/a'</script>"
    ),
    **{
        f"inn/{name}.ts": _EXPORTS
        for name in ("lib/a", "lib/a.ios", "utils/b", "app/utils/b", "kit/utils/a", "server/utils/b")
    },
    **{f"inn/{name}.ts": _USER for name in ("main", "main.ios", "server/main")},
}
