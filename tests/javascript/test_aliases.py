"""Aliases in the settings of bundlers, frameworks and test runners, and Nuxt's auto-imports."""

from graphify.languages.javascript.resolution.patterns import substituted


def test_bundlers(check):
    check(r"""
        #- vite/vite.config.ts
        import { defineConfig, mergeConfig } from 'vite'
        import base from './base'
        import { shared } from './places'
        const here = path.dirname(fileURLToPath(import.meta.url))
        export default defineConfig(({ mode }) => {
          if (mode === 'plain') return {}
          return mergeConfig(base, { resolve: { alias: [
            { find: /^part:(\w+)$/, replacement: `${here}/src/$1.ts` },
            { find: '@', replacement: '/src' },
            { find: '~/', replacement: `${path.resolve(here, 'src')}/` },
            { find: 'shared', replacement: shared },
            { find: 'vue', replacement: 'vue/dist/vue.esm.js' },
          ] } })
        })
        #- vite/base.ts
        export default { resolve: { alias: {
          ...unknown, base: new URL('./src', import.meta.url).pathname } } }
        #- vite/places.ts
        export const shared = path.join(__dirname, '..', 'common')
        #- vite/src/a.ts
        export function a() {}
        #- common/b.js
        export function b() {}
        #- vite/src/main.ts
        import * as one from 'part:a'; one.a() //> vite/src/a.ts::a
        import * as two from '@/a'; two.a() //> vite/src/a.ts::a
        import * as three from '~/a'; three.a() //> vite/src/a.ts::a
        import * as four from 'base/a'; four.a() //> vite/src/a.ts::a
        import { b } from 'shared/b'; b() //> common/b.js::b
        import { h } from 'vue'; h() //> ext:js:vue.h
        import { c } from '@scope/a'; c() //> ext:js:@scope/a.c
        import { gone } from '@/gone'; gone() //> vite/src/gone::gone
        #- vite/inner/vite.config.js
        export default { resolve: { alias: { '@': '/src' } } }
        #- vite/inner/main.js
        import { a } from '@/a'; a() //> vite/inner/src/a::a
        #- pack/build/webpack.base.conf.js
        function resolve(dir) { return path.join(__dirname, '..', dir) }
        const config = { resolve: { modules: [resolve('lib'), 'node_modules'],
          alias: { one$: resolve('lib/a.js') } } }
        config.plugins.push(plugin)
        config.resolve.alias['@'] = resolve('lib')
        module.exports = config
        #- pack/vue.config.js
        module.exports = { chainWebpack(c) {
          c.resolve.alias.set('x', __dirname).set('y', __dirname + '/lib') } }
        #- pack/lib/a.js
        export function a() {}
        #- pack/main.js
        require('one').a() //> pack/lib/a.js::a
        require('one/more').a() //> ext:js:one/more.a
        require('@/a').a() //> pack/lib/a.js::a
        require('a').a() //> pack/lib/a.js::a
        require('x/lib/a').a() //> pack/lib/a.js::a
        require('y/a').a() //> pack/lib/a.js::a
    """)


def test_babel_jest_and_sveltekit(check):
    check(r"""
        #- babel/.babelrc
        // JSON5
        {plugins: [['module-resolver', {root: ["./lib"],
          "alias": {"~": "./lib", "^@x/(.+)": "./lib/\\1"}}]]}
        #- babel/lib/a.js
        export function a() {}
        #- babel/main.js
        require('~/a').a() //> babel/lib/a.js::a
        require('@x/a').a() //> babel/lib/a.js::a
        require('a').a() //> babel/lib/a.js::a
        #- jest/package.json
        {"dependencies": {"axios": "1"}, "jest": {"rootDir": "src", "moduleNameMapper":
          {"\\.svg$": "<rootDir>/a.js", "^@app/(.*)$": "<rootDir>/$1", "^axios$": "<rootDir>/a.js"}}}
        #- jest/src/a.js
        export function a() {}
        #- jest/src/a.test.js
        require('@app/a').a() //> jest/src/a.js::a
        require('axios').a() //> ext:js:axios.a
        require('icons/x.svg').a() //> ext:js:icons/x.svg.a
        #- kit/svelte.config.js
        const config = { kit: { files: { lib: 'code' }, alias: { $one: 'code/a.ts', '$all/*': 'code/*' } } }
        export default config
        #- kit/code/a.ts
        export function a() {}
        #- kit/src/routes/+page.ts
        import * as one from '$lib/a'; one.a() //> kit/code/a.ts::a
        import * as two from '$one'; two.a() //> kit/code/a.ts::a
        import * as three from '$all/a'; three.a() //> kit/code/a.ts::a
        import { goto } from '$app/navigation'; goto() //> ext:js:$app/navigation.goto
    """)


def test_nuxt(check, project):
    check("""
        #- package.json
        {"dependencies": {"nuxt": "^4.1.0"}}
        #- nuxt.config.ts
        export default defineNuxtConfig({
          extends: ['./base'], modules: ['@pinia/nuxt'], alias: { deep: './app/more/deep' },
          imports: { dirs: ['more/**'], presets: [{ from: 'vue-i18n', imports: ['useI18n'] }] },
        })
        #- base/nuxt.config.ts
        export default {}
        #- base/utils/all.ts
        export function replaced() {}
        export function inherited() { replaced(); useCart() } //> app/composables/use-cart.ts::default
        #- app/utils/index.ts
        export * from './inner/own'
        #- app/utils/inner/own.ts
        export function replaced() {}
        #- app/utils/inner/hidden.ts
        export function hidden() {}
        #- app/composables/use-cart.ts
        export class Cart { add() {} }
        export default function () { return ref(new Cart()) }
        #- app/more/deep/far.ts
        export function far() {}
        #- app/stores/user.ts
        export function useUser() {}
        #- shared/utils/both.ts
        export function both() {}
        #- server/utils/db.ts
        export function db() {}
        #- server/api/a.ts
        db() //> server/utils/db.ts::db
        both() //> shared/utils/both.ts::both
        useCart() //> -
        #- app/page.ts
        useCart().value.add() //> app/composables/use-cart.ts::Cart.add
        replaced() //> app/utils/inner/own.ts::replaced
        inherited() //> base/utils/all.ts::inherited
        far() //> app/more/deep/far.ts::far
        useUser() //> app/stores/user.ts::useUser
        useI18n() //> ext:js:vue-i18n.useI18n
        hidden() //> -
        db() //> -
        function own(far) { far() } //> -
        import { both as same } from '#imports'; same() //> shared/utils/both.ts::both
        import * as one from '#shared/utils/both'; one.both() //> shared/utils/both.ts::both
        import * as two from '~~/server/utils/db'; two.db() //> server/utils/db.ts::db
        import * as three from '~/stores/user'; three.useUser() //> app/stores/user.ts::useUser
        import * as four from 'deep/far'; four.far() //> app/more/deep/far.ts::far
        #- old/package.json
        {"dependencies": {"nuxt": "^2.17.3"}}
        #- old/nuxt.config.js
        export default { srcDir: 'client/' }
        #- old/client/utils/a.js
        export function a() {}
        #- old/client/page.js
        import * as one from '@/utils/a'; one.a() //> old/client/utils/a.js::a
        a() //> -
    """)
    assert "app/stores/user.ts" in project.targets("app/page.ts", "imports")
    assert project.write({"app/utils/new.ts": "export function unused() {}"}).relinked == 1
    assert project.write({"app/utils/more.ts": "export function hidden() {}"}).relinked == 2


def test_the_data_that_settings_load_is_not_read(project):
    step = project.write("""
        #- vite.config.js
        export default { messages: require('./en.json'), resolve: { alias: { lib: '/src' } } }
        #- en.json
        {"hello": "Hello"}
        #- src/a.js
        import 'lib/b'
        #- src/b.js
        export {}
    """)
    assert project.targets("src/a.js", "imports") == {"src/b.js"}
    assert step.parsed == 3


def test_an_unknown_alias_is_reported_and_is_a_blind_spot(project):
    project.write("""
        #- package.json
        {"dependencies": {"bootstrap": "5"}}
        #- vite.config.js
        export default { resolve: { alias: { lib: find() } } }
        #- src/parts/a.js
        export function total() {}
        #- src/main.js
        import { total } from '@/parts/a'
        import 'lib/a'
        import '@parts/a'
        import '~bootstrap/js'
        import 'virtual:pwa-register'
        import '~icons/mdi/home'
        import '@undeclared/package'
        import './+types/main'
        total()
    """)
    found = [(fault.kind, fault.name) for fault in project.faults("src/main.js")]
    assert found == [("unresolved_alias", name) for name in ("@/parts/a", "lib/a", "@parts/a")]
    assert project.nodes["@/parts/a"]["kind"] == "placeholder"
    report = project.run("check", "--all").stdout
    assert "unresolved alias: @/parts/a @ src/main.js:1" in report
    assert "placeholder" not in report
    assert "could not be followed" in project.run("callers", "src/parts/a.js::total").stdout


def test_an_edit_of_the_settings_relinks_only_if_an_alias_changes(project):
    project.write("""
        #- vite.config.js
        export default { base: '/a', resolve: { alias: { '@': '/src' } } }
        #- src/a.js
        export function a() {}
        #- src/main.js
        import { a } from '@/a'
    """)
    assert project.edit("vite.config.js", "/a", "/b").relinked == 1
    assert project.edit("vite.config.js", "/src", "/lib").relinked == 2
    assert project.targets("src/main.js", "imports") == {"lib/a"}


def test_an_expression_that_could_take_very_long_is_not_tried():
    assert substituted("^(a+)+$", "", "a" * 60 + "b") is None
    assert substituted("^(?<name>a+)b", "$1/", "aabc") == "aa/c"
