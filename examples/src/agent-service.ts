// An agent service whose users each connect their own accounts. Open the address that it prints.
// STORE_URL (postgres://... or redis://...) says where logins are kept, and TOKEN_KEY encrypts them. Default: memory.
import { once } from 'node:events';
import { getRequestListener } from '@hono/node-server';
import { McpPool } from '@hopwise/mcp-client';
import { listen } from '@hopwise/testkit/http';
import { createApp } from './agent-service/app.ts';
import { openStore } from './agent-service/store.ts';
import { agentServers } from './support/agent-servers.ts';

await using demo = await agentServers();
await using database = await openStore(process.env.STORE_URL, process.env.TOKEN_KEY);
await using service = await listen((request, response) => handle(request, response), Number(process.env.PORT ?? 0));

await using pool = new McpPool({
  servers: demo.servers,
  store: database.store,
  redirectUri: `${service.origin}/callback`,
});
const handle = getRequestListener(createApp(pool).fetch, { overrideGlobalObjects: false });

console.log(`Open ${service.origin}`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await pool.close({ drainMs: 10_000 });
