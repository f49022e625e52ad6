"""Servers in Express, Fastify, Hono and NestJS, and the models of Prisma, TypeORM and Drizzle."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _module(head, *choices):
    return some_lines(*choices, first=head, max_size=4)


FILES = {
    "srv/package.json": st.sampled_from(["{}", '{"dependencies": {"express": "5", "fastify": "5"}}']),
    "srv/work.ts": _module(
        "",
        "export const BASE = '/api'",
        "export const BASE = '/v2'",
        "export function run(a, b) {}",
        "export function run(a, b, c, d) {}",
        "export const run = wrap(() => {})",
        "export function attach(on) { on.get('/attached', run) }",
        "export class Guard { canActivate() {} onModuleInit() {} }",
        "export class Guard { use() {} }",
    ),
    "srv/items.ts": _module(
        "import { Router } from 'express'\nimport { Hono } from 'hono'\nimport { run } from './work'",
        "export const items = Router().get('/:id', run)",
        "export const items = new Hono().basePath('/items').use(run).get('/', run)",
        "export const all = [{ path: '/a', on: items }]",
        "items.use(run)",
        "items.post('/new', () => run())",
    ),
    "srv/routes/index.ts": _module(
        "import fp from 'fastify-plugin'\nimport { run } from '../work'",
        "export default async (f) => { f.get('/x', run) }",
        "export default fp(async (f) => { f.addHook('onRequest', run) })",
        "export const autoPrefix = '/own'",
    ),
    "srv/routes/deep/more.ts": _module("", "export default (f) => { f.get('/more', () => {}) }"),
    "srv/app.ts": _module(
        "import express from 'express'\nimport Fastify from 'fastify'\nimport load from '@fastify/autoload'\n"
        "import { Hono } from 'hono'\nimport { all, items } from './items'\n"
        "import { BASE, attach, run } from './work'\nconst app = express(), server = Fastify()",
        "app.use(BASE, items)",
        "app.use(run)",
        "attach(app)",
        "for (const one of all) app.use(one.path, one.on)",
        "new Hono().route(BASE, items)",
        "server.register(import('./routes'), { prefix: BASE })",
        "server.register(load, { dir: join(__dirname, 'routes') })",
    ),
    "srv/cats.ts": _module(
        "import { Controller, Get, Inject, UseGuards } from '@nestjs/common'\nimport { Guard } from './work'",
        "@Controller('cats') export class Cats { @Get(':id') @UseGuards(Guard) one() {} }",
        "@Controller() export class Cats { constructor(@Inject('T') a, b: Guard) {} @Get() all() {} }",
    ),
    "srv/main.ts": _module(
        "import { Module } from '@nestjs/common'\nimport { APP_GUARD, NestFactory } from '@nestjs/core'\n"
        "import { Cats } from './cats'\nimport { BASE, Guard } from './work'",
        "@Module({ controllers: [Cats], providers: [{ provide: 'T', useClass: Guard }] }) class App {}",
        "@Module({ controllers: [Cats], providers: [{ provide: APP_GUARD, useClass: Guard }] })\n"
        "class App { configure(c) { c.apply(Guard).forRoutes('cats') } }",
        "@Module({ providers: [{ provide: Guard, useClass: Cats }] }) class Other {}",
        "NestFactory.create(App).setGlobalPrefix(BASE)",
    ),
    "orm/user.prisma": _module(
        "",
        "model User {\n id Int\n posts Post[]\n}",
        'model User {\n id Int @map("key")\n @@map("users")\n}',
    ),
    "orm/more/post.prisma": _module(
        "",
        "model Post {\n by Int\n user User @relation(fields: [by], references: [id])\n}",
        "enum Post {\n A\n}",
        "model User {\n other Int\n}",
    ),
    "orm/base.ts": _module(
        "import { PrimaryColumn } from 'typeorm'\nimport { PrismaClient } from '@prisma/client'",
        "export class Row { @PrimaryColumn() id: number }",
        "export class Row { @PrimaryColumn({ name: 'key' }) id: number }",
        "export const client = new PrismaClient()",
        "export function paged(model) { return client[model].findMany() }",
        "new SnakeNamingStrategy()",
        "drizzle({ casing: 'snake_case' })",
    ),
    "orm/models.ts": _module(
        "import { Entity, ManyToOne } from 'typeorm'\nimport { Row } from './base'\n"
        "import { integer, pgTable, relations } from 'drizzle-orm/pg-core'",
        "@Entity() export class Item extends Row { @ManyToOne('Item') partOf }",
        "@Entity('things') export class Item extends Row {}",
        "export const rows = pgTable('rows', { madeAt: integer().references(() => rows.madeAt) })",
        "export const rows = pgTable('lines', { madeAt: integer('at') })",
        "relations(rows, ({ one }) => ({ above: one(rows) }))",
    ),
    "orm/queries.ts": _module(
        "import { Repository } from 'typeorm'\nimport { Hono } from 'hono'\n"
        "import { client, paged } from './base'\nimport { Item, rows } from './models'",
        "client.user.create({ data: { id: 1, posts: { create: { by: 1 } } } }); paged('post')",
        "new Hono().get('/', () => client.user.count())",
        "function find(items: Repository<Item>) { items.find({ where: { id: 1, partOf: { id: 2 } } }) }",
        "db.select({ at: rows.madeAt }).from(rows); db.query.rows.findMany({ with: { above: true } })",
    ),
}
