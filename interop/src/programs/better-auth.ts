// better-auth as the issuer, under the path /api/auth, in front of a server that speaks only revision 2026-07-28.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { mcp, requireMcpAuth } from '@better-auth/mcp';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { betterAuth } from 'better-auth';
import { memoryAdapter } from 'better-auth/adapters/memory';
import { getAuthTables } from 'better-auth/db';
import { jwt } from 'better-auth/plugins';
import { echo, echoTool, origin, serve } from './serving.ts';

const resource = `${origin}/mcp`;
const plugins = [
  jwt(),
  mcp({
    resource,
    loginPage: '/login',
    consentPage: '/consent',
    allowDynamicClientRegistration: true,
    allowUnauthenticatedClientRegistration: true,
    accessTokenExpiresIn: Number(process.env.TOKEN_LIFE_SECONDS),
    // A refresh token that is used twice then ends the login.
    refreshTokenReuseInterval: 0,
  }),
];

// A real deployment has a database, so this one keeps its tables across a restart too.
const DATABASE_FILE = 'database.bin';
const tables = existsSync(DATABASE_FILE)
  ? deserialize(readFileSync(DATABASE_FILE))
  : Object.fromEntries(Object.keys(getAuthTables({ plugins })).map((name) => [name, []]));

function saveTables(): void {
  writeFileSync(`${DATABASE_FILE}.new`, serialize(tables));
  renameSync(`${DATABASE_FILE}.new`, DATABASE_FILE);
}

const auth = betterAuth({
  baseURL: origin,
  secret: 'a-secret-for-loopback-tests-and-nothing-else',
  database: memoryAdapter(tables),
  emailAndPassword: { enabled: true },
  telemetry: { enabled: false },
  plugins,
});

function createServer(): McpServer {
  const server = new McpServer({ name: 'better-auth', version: '1.0.0' });
  server.registerTool('echo', echoTool, echo);
  return server;
}

const mcpHandler = createMcpHandler(createServer, { legacy: 'reject' });
const protectedHandler = requireMcpAuth(auth, (request) => mcpHandler.fetch(request), { resource });

/** Submits what a page's script would, and redirects to where better-auth sends the browser next. */
async function submitPage(page: Request, endpoint: string, fields: object): Promise<Response> {
  const response = await auth.handler(
    new Request(`${origin}/api/auth${endpoint}`, {
      method: 'POST',
      headers: { origin, 'content-type': 'application/json', cookie: page.headers.get('cookie') ?? '' },
      body: JSON.stringify({ ...fields, oauth_query: new URL(page.url).search.slice(1) }),
    }),
  );
  if (!response.ok) return response;
  const { url } = await response.json();
  const cookies = response.headers.getSetCookie().map((cookie): [string, string] => ['set-cookie', cookie]);
  return new Response(null, { status: 303, headers: [['location', url], ...cookies] });
}

serve(async (request) => {
  const { pathname } = new URL(request.url);
  if (pathname === '/mcp') return protectedHandler(request);
  if (pathname === '/consent') return submitPage(request, '/oauth2/consent', { accept: true });
  if (pathname === '/login') {
    const user = { name: 'Ada', email: `${randomUUID()}@example.com`, password: randomUUID() };
    return submitPage(request, '/sign-up/email', user);
  }

  if ((await request.clone().text()).includes('grant_type=refresh_token')) console.log('refresh request');
  const response = await auth.handler(request);
  saveTables();
  return response;
});
