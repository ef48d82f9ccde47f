// An agent service whose users each connect their own accounts. Open the address that it prints.
// STORE_URL (postgres://... or redis://...) says where logins are kept, and TOKEN_KEY encrypts them. Default: memory.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.ts';
import { openDatabase, users } from './database.ts';
import { startDemoServers } from './demo/servers.ts';
import { createPool } from './mcp.ts';

const DRAIN_MS = 10_000;

await using demo = await startDemoServers();
const database = await openDatabase(process.env.STORE_URL, process.env.TOKEN_KEY);
const server = createServer();
await once(server.listen(Number(process.env.PORT ?? 0), '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const urls = { notes: process.argv[2] ?? demo.notes, reports: demo.reports, callback: `${origin}/callback` };
const pool = createPool(urls, database);
const stopping = new AbortController();
const handle = getRequestListener(createApp(pool, stopping.signal).fetch, { overrideGlobalObjects: false });
const responses = new Set<Promise<unknown>>();
server.on('request', (request, response) => {
  const sent: Promise<unknown> = new Promise((end) => response.once('close', end)).then(() => responses.delete(sent));
  responses.add(sent);
  void handle(request, response);
});

console.log(`Open ${origin}`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);

// A turn makes one call after another, and a closed pool takes none. So the requests and turns end first.
server.close();
stopping.abort();
const turns = Array.from(users.values(), ({ chat }) => chat.finish());
await Promise.race([Promise.all([...turns, ...responses]), setTimeout(DRAIN_MS, undefined, { ref: false })]);
server.closeAllConnections();
await pool.close();
await database.close();
