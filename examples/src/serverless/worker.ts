// A Cloudflare Worker whose users each log in to the MCP server at MCP_URL. Each user has a Durable Object, which holds
// their login and their client. Unlike the Worker's own global scope, it may share I/O among requests, and it finishes
// a refresh after its caller has gone.
import { findHopwiseError, McpClient } from '@hopwise/mcp-client';
import { Hono } from 'hono';
import { basicAuth } from 'hono/basic-auth';
import { csrf } from 'hono/csrf';
import { durableStore, type SqlStorage } from './store.ts';

interface Env {
  MCP_URL: string;
  /** Where browsers reach this Worker, such as https://tools.example.com. */
  PUBLIC_URL: string;
  /** A secret: JSON with each user's password by name. */
  PASSWORDS: string;
  USERS: { getByName(name: string): { fetch(request: Request): Promise<Response> } };
}

/** One user's routes. */
const routes = new Hono<{ Bindings: { client: McpClient } }>()
  .get('/', async ({ env, json }) => json(await env.client.listTools()))
  .get('/login', async ({ env, redirect }) => redirect((await env.client.beginLogin()).url))
  .get('/callback', async ({ env, req, redirect }) => {
    await env.client.completeLogin(req.url);
    return redirect('/');
  })
  .post('/logout', async ({ env, json }) => json({ revoked: (await env.client.logout()).revoked }))
  .post('/tools/:name', async ({ env, req, json }) => {
    const args = await req.json().catch(() => undefined);
    if (args === undefined) return json({ error: "Send the tool's arguments as JSON." }, 400);
    return json(await env.client.callTool(req.param('name'), args, { signal: req.raw.signal }));
  })
  .onError((error, { json }) => {
    const { code, mayHaveRun } = findHopwiseError(error) ?? {};
    if (code === 'LOGIN_REQUIRED') return json({ error: 'Visit /login first.' }, 403);
    return json({ error: error.message, mayHaveRun }, code === 'LOGIN_FAILED' ? 400 : 502);
  });

export class User {
  readonly #client: McpClient;

  constructor(state: { storage: SqlStorage }, env: Env) {
    this.#client = new McpClient({
      url: env.MCP_URL,
      serverName: 'tools',
      oauth: { store: durableStore(state.storage), redirectUri: new URL('/callback', env.PUBLIC_URL).href },
    });
  }

  async fetch(request: Request): Promise<Response> {
    return routes.fetch(request, { client: this.#client });
  }
}

type App = Hono<{ Bindings: Env; Variables: { user: string } }>;
const worker: App = new Hono();

// Put your own sign-in here. The callback needs it too, so that a login is completed by the user who began it.
worker.use(csrf(), (context, next) => {
  const passwords: Record<string, string> = JSON.parse(context.env.PASSWORDS);
  const [first, ...others] = Object.entries(passwords).map(([username, password]) => ({ username, password }));
  if (!first) throw new Error('PASSWORDS must name a user.');
  const onAuthSuccess = (_: unknown, name: string): void => context.set('user', name);
  return basicAuth({ ...first, onAuthSuccess }, ...others)(context, next);
});
worker.all('*', (context) => context.env.USERS.getByName(context.get('user')).fetch(context.req.raw));

export default worker;
