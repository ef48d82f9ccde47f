// What a user's program does. Each runtime runs these on the installed packages, and the cases judge what they return.
import {
  compose,
  fileStore,
  loadConfig,
  loopbackLogin,
  McpClient,
  type McpClientOptions,
  McpClientTransport,
  McpPool,
  memoryStore,
  type Next,
  OAuthTokenProvider,
  oauth,
  originHeaders,
} from '@hopwise/mcp-client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';

/** Which `fetch` a client is given. */
export type FetchChoice = 'default' | 'wrapped';

interface Target {
  url: string;
  fetch?: FetchChoice;
  maxReplays?: number;
}

const redirectUri = 'https://app.example/callback';
const headers = { 'x-api-key': 'key' };

/** Like many a logger, it reads the body as text. */
const wrapped: Next = (url, init) => {
  if (new Headers(init?.headers).get('content-type') === 'application/json') JSON.parse(init?.body as string);
  return fetch(url, init);
};

function connect({ url, fetch, maxReplays }: Target, options: Partial<McpClientOptions> = {}): McpClient {
  return new McpClient({
    url,
    maxReplays,
    ...(fetch === 'wrapped' && { fetch: wrapped }),
    ...options,
  } as McpClientOptions);
}

/** Plays the browser, up to the callback. */
async function approve(url: string): Promise<string> {
  const response = await fetch(url, { redirect: 'manual' });
  await response.text();
  return String(response.headers.get('location'));
}

async function logIn(login: Pick<McpClient, 'beginLogin' | 'completeLogin'>): Promise<void> {
  await login.completeLogin(await approve((await login.beginLogin()).url));
}

/** Returns a tool's text, or the code of the error. */
async function outcome(call: Promise<{ content: unknown[] }>): Promise<string> {
  return call.then(({ content }) => Object(content[0]).text, codeOf);
}

function codeOf(error: Error & { code?: string }): string {
  return error.name === 'HopwiseError' ? String(error.code) : String(error.stack);
}

/** Makes the calls of each step at once, and one step after another. */
async function callInSteps(client: McpClient, steps: string[][]): Promise<string[]> {
  const outcomes: string[] = [];
  for (const step of steps) outcomes.push(...(await Promise.all(step.map((name) => outcome(client.callTool(name))))));
  return outcomes;
}

export async function calls(input: Target & { steps: string[][]; logsIn?: boolean }): Promise<string[]> {
  const login = { serverName: 'user', oauth: { store: memoryStore(), redirectUri } };
  await using client = connect(input, { headers, ...(input.logsIn && login) });
  if (input.logsIn) await logIn(client);
  return await callInSteps(client, input.steps);
}

export async function callWithLogin({ url, login }: Target & { login: object }): Promise<string> {
  const store = memoryStore();
  await store.write(url, { ...login });
  await using client = connect({ url }, { oauth: { store } });
  return await outcome(client.callTool('work'));
}

export async function tryLogin(input: Target): Promise<string> {
  await using client = connect(input, { serverName: 'user', oauth: { store: memoryStore(), redirectUri } });
  return await logIn(client).then(() => 'logged in', codeOf);
}

/** Posts each body through the middleware alone, as another MCP client would. */
export async function posts(input: Target & { bodies: string[]; asRequest?: boolean }): Promise<string[]> {
  const { url } = input;
  await using provider = new OAuthTokenProvider({ url, serverName: 'user', store: memoryStore(), redirectUri });
  await logIn(provider);
  const send =
    input.fetch === 'wrapped'
      ? oauth(provider)(wrapped)
      : compose(oauth(provider), originHeaders({ url, headers }))(fetch);
  const replies: string[] = [];
  for (const body of input.bodies) {
    const init = { method: 'POST', body };
    const sent = input.asRequest ? send(new Request(url, init)) : send(url, init);
    replies.push(await sent.then((response) => response.text()).catch(() => 'failed'));
  }
  return replies;
}

/** It never closes its client, and only its own request is left to keep it alive. */
export async function callThenFetch(input: Target): Promise<string[]> {
  const result = await outcome(connect(input).callTool('work'));
  return [result, await (await fetch(new URL('/slow', input.url))).text()];
}

export async function checkOutput(input: Target): Promise<string[]> {
  await using client = connect(input);
  const withType = (type: string): Promise<string> =>
    outcome(client.callTool('count', {}, { outputSchema: { type: 'object', properties: { count: { type } } } }));
  return [await withType('number'), await withType('string')];
}

/** Lists the tools as a host on SDK 1.x. Returns whether each has an output schema, and what went to the error log. */
export async function listAsHost({ url }: Target): Promise<{ hasSchema: boolean[]; logged: unknown[] }> {
  const logged: unknown[] = [];
  const { error } = console;
  console.error = (text) => logged.push(text);
  const host = new Client({ name: 'host', version: '1' });
  try {
    await host.connect(new McpClientTransport({ url }));
    return { hasSchema: (await host.listTools()).tools.map((tool) => 'outputSchema' in tool), logged };
  } finally {
    console.error = error;
    await host.close();
  }
}

export async function logInOnLoopback({ url }: Target): Promise<boolean> {
  await using client = new McpClient({ url, oauth: true });
  await client.login({ openUrl: async (link) => (await fetch(await approve(link))).text() });
  return (await client.status()).loggedIn;
}

export async function callFromTokenFile({ url }: Target): Promise<string> {
  await using client = new McpClient({ url, oauth: true });
  return await outcome(client.callTool('work'));
}

/** Calls each server that a user has added. With `isProxied`, a proxy stands in for the public network. */
export async function callUserServers({ urls, isProxied }: { urls: string[]; isProxied?: boolean }): Promise<string[]> {
  const entries = urls.map((url, index) => [`server${index}`, { url, headers: { authorization: 'key' } }] as const);
  await using pool = new McpPool({
    userServers: () => Object.fromEntries(entries),
    userServerOptions: { network: { proxyEnforcesAddresses: isProxied } },
  });
  const call = ([name]: (typeof entries)[number]): Promise<string> =>
    pool
      .user('ada')
      .callTool(name, 'work')
      .then(
        ({ content }) => Object(content[0]).text,
        (error) => error.cause?.code ?? codeOf(error),
      );
  return await Promise.all(entries.map(call));
}

/** Calls the entry "local" of a config file. */
export async function callLocal({ config, tools }: { config: string; tools: string[] }): Promise<string[]> {
  const { servers, problems } = await loadConfig(config);
  if (!servers.local) throw new Error(JSON.stringify(problems));
  await using client = new McpClient(servers.local);
  return await callInSteps(
    client,
    tools.map((name) => [name]),
  );
}

const FEATURES = {
  tokenFile: () => new McpClient({ url: 'https://mcp.example/mcp', oauth: true }),
  fileStore: () => fileStore('tokens.json'),
  loopbackLogin: () => loopbackLogin({ openUrl() {} }),
  userServers: () => new McpPool({ userServers: () => ({}) }),
  undiciFetch: async () => (await import('@hopwise/undici-fetch')).undiciFetch(),
  loadConfig: () => loadConfig('.mcp.json'),
};

export type Feature = 'tokenFile' | 'fileStore' | 'loopbackLogin' | 'userServers' | 'undiciFetch' | 'loadConfig';

/** Returns what the making of a feature throws. */
export async function construct({ feature }: { feature: Feature }): Promise<string> {
  try {
    await FEATURES[feature]();
    return 'nothing';
  } catch (error) {
    return `${codeOf(error as Error)}: ${(error as Error).message}`;
  }
}

const sharedStore = memoryStore();

/**
 * One request to a Worker that makes a client for each. With `abortsAt`, it logs in, has the token expire, and gives up
 * its call when that URL answers.
 */
export async function clientPerRequest(
  input: Target & { abortsAt?: string },
  context?: { waitUntil(work: Promise<unknown>): void },
): Promise<string> {
  const client = connect(input, { serverName: 'user', oauth: { store: sharedStore, redirectUri } });
  try {
    if (!input.abortsAt) return await outcome(client.callTool('work'));
    await logIn(client);
    await client.callTool('expire');
    const controller = new AbortController();
    const call = client.callTool('work', {}, { signal: controller.signal }).then(() => 'answered', String);
    await (await fetch(input.abortsAt)).text();
    controller.abort('aborted');
    return await call;
  } finally {
    context?.waitUntil(client.close());
  }
}
