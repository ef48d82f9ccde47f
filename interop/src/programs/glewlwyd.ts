// Glewlwyd as the issuer, under /api/oidc. This program starts it, and is its reverse proxy, its login page and the MCP
// server. Usage: glewlwyd.js <the folder that its packages are unpacked in>
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { echo, echoTool, origin, serve } from './serving.ts';

const [, , root] = process.argv;
const port = Number(process.env.MCP_AUTH_PORT);
const upstream = `http://127.0.0.1:${port}`;
const issuer = `${origin}/api/oidc`;
const resource = `${origin}/mcp`;
const METADATA_PATH = '/.well-known/oauth-protected-resource/mcp';
const SIGNING_KEY = 'a-secret-for-loopback-tests-and-nothing-else';
const DATABASE_FILE = 'glewlwyd.db';
const ADA = { username: 'ada', password: 'a-password-for-loopback-tests' };

const CONFIG = `
  port=${port}
  bind_address="127.0.0.1"
  external_url="${origin}"
  login_url="login.html"
  api_prefix="api"
  log_mode="console"
  log_level="WARNING"
  cookie_secure=0
  admin_scope="g_admin"
  profile_scope="g_profile"
  hash_algorithm="SHA512"
  user_module_path="${root}/usr/lib/glewlwyd/user"
  user_middleware_module_path="${root}/usr/lib/glewlwyd/user_middleware"
  client_module_path="${root}/usr/lib/glewlwyd/client"
  user_auth_scheme_module_path="${root}/usr/lib/glewlwyd/scheme"
  plugin_module_path="${root}/usr/lib/glewlwyd/plugin"
  database={ type="sqlite3"; path="${DATABASE_FILE}"; };
`;

const OIDC_PARAMETERS = {
  iss: issuer,
  'jwt-type': 'sha',
  'jwt-key-size': '256',
  key: SIGNING_KEY,
  'access-token-duration': Number(process.env.TOKEN_LIFE_SECONDS),
  'refresh-token-one-use': 'always',
  'allow-non-oidc': true,
  'auth-type-code-enabled': true,
  'auth-type-refresh-enabled': true,
  'allowed-scope': ['openid', 'mcp'],
  'pkce-allowed': true,
  'register-client-allowed': true,
  'introspection-revocation-allowed': true,
  'introspection-revocation-allow-target-client': true,
  'resource-allowed': true,
  'resource-scope': { mcp: [resource] },
};

async function api(method: string, path: string, body: object, cookie = ''): Promise<Response> {
  const headers = { 'content-type': 'application/json', cookie };
  const response = await fetch(`${upstream}/api${path}`, { method, headers, body: JSON.stringify(body) });
  assert.ok(response.ok, `${path} answered ${response.status}: ${await response.text()}`);
  return response;
}

/** Returns the session's cookie. */
async function signIn(account: typeof ADA): Promise<string> {
  return String((await api('POST', '/auth/', account)).headers.getSetCookie()[0]?.split(';')[0]);
}

async function startGlewlwyd(): Promise<void> {
  const libraries = ['lib', 'usr/lib']
    .map((folder) => `${root}/${folder}`)
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  const env = { PATH: process.env.PATH, LD_LIBRARY_PATH: libraries.join(':') };
  const isNew = !existsSync(DATABASE_FILE);
  if (isNew) {
    const schema = readFileSync(`${root}/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3`, 'utf8');
    execFileSync(`${root}/usr/bin/sqlite3`, [DATABASE_FILE], { env, input: `BEGIN; ${schema} COMMIT;` });
  }
  writeFileSync('glewlwyd.conf', CONFIG);
  // The runner kills this program with no warning, and Glewlwyd must die with it.
  const command = ['--pdeathsig', 'KILL', `${root}/usr/bin/glewlwyd`, '--config-file=glewlwyd.conf'];
  spawn('setpriv', command, { env, stdio: 'inherit' }).on('exit', () => process.exit(1));
  while (!(await fetch(`${upstream}/config`).catch(() => false))) await setTimeout(50);
  if (!isNew) return;

  // The schema comes with this account.
  const admin = await signIn({ username: 'admin', password: 'password' });
  await api('POST', '/scope/', { name: 'mcp', password_required: true }, admin);
  await api('POST', '/user/', { ...ADA, scope: ['g_profile', 'openid', 'mcp'] }, admin);
  await api('POST', '/mod/plugin/', { module: 'oidc', name: 'oidc', parameters: OIDC_PARAMETERS }, admin);
}

/** Does what the login page's script would for a user who agrees, and sends the browser back. */
async function logInAndConsent(query: URLSearchParams): Promise<Response> {
  const cookie = await signIn(ADA);
  await api('PUT', `/auth/grant/${query.get('client_id')}`, { scope: query.get('scope') }, cookie);
  const location = `${query.get('callback_url')}&g_continue`;
  return new Response(null, { status: 303, headers: { location, 'set-cookie': `${cookie}; Path=/` } });
}

async function forward(request: Request): Promise<Response> {
  const { method, headers, url } = request;
  const body = (await request.text()) || undefined;
  if (body?.includes('grant_type=refresh_token')) console.log('refresh request');
  const kept = [...headers].filter(([name]) => /^(authorization|content-type|cookie)$/.test(name));
  const init: RequestInit = { method, body, headers: [...kept, ['accept-encoding', 'identity']], redirect: 'manual' };
  return fetch(url.replace(origin, upstream), init);
}

function isAuthorized({ headers }: Request): boolean {
  const [header, payload = '', signature] = String(headers.get('authorization')).replace('Bearer ', '').split('.');
  if (signature !== createHmac('sha256', SIGNING_KEY).update(`${header}.${payload}`).digest('base64url')) return false;
  const { exp, aud } = JSON.parse(Buffer.from(payload, 'base64url').toString());
  return exp * 1000 > Date.now() && aud === resource;
}

const mcpHandler = createMcpHandler(() => {
  const server = new McpServer({ name: 'glewlwyd', version: '1.0.0' });
  server.registerTool('echo', echoTool, echo);
  return server;
});

await startGlewlwyd();
serve(async (request) => {
  const { pathname, searchParams } = new URL(request.url);
  if (pathname === '/login.html') return logInAndConsent(searchParams);
  if (pathname === METADATA_PATH) {
    return Response.json({ resource, authorization_servers: [issuer], scopes_supported: ['mcp'] });
  }
  if (pathname !== '/mcp') return forward(request);
  if (isAuthorized(request)) return mcpHandler.fetch(request);
  const challenge = `Bearer resource_metadata="${origin}${METADATA_PATH}"`;
  return new Response(null, { status: 401, headers: { 'www-authenticate': challenge } });
});
