// Hopwise and the official clients, each with its own OAuth, an API key, and otherwise its defaults.
import { McpClient, memoryStore } from '@hopwise/mcp-client';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import * as v2 from '@modelcontextprotocol/client';
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';

/** A client that is logged in and connected. */
export interface Connected {
  call(tool: string): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

/** Shorter than the usual minute, so that a call that waits for it does not hold the run up. */
export const TIMEOUT_MS = 5000;

const headers = { 'x-api-key': 'key-for-the-mcp-server' };
const clientInfo = { name: 'compare', version: '1.0.0' };

export const CLIENTS: Record<string, (url: string, auth: AuthServer) => Promise<Connected>> = {
  async Hopwise(url, auth) {
    const store = memoryStore();
    await store.write('work', auth.seed());
    const client = new McpClient({ url, headers, serverName: 'work', oauth: { store }, timeoutMs: TIMEOUT_MS });
    await client.connect();
    return { call: (tool) => client.callTool(tool), close: () => client.close() };
  },

  async 'SDK 1.x'(url, auth) {
    const client = new Client(clientInfo);
    const options = { authProvider: loggedInProvider(auth), requestInit: { headers } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), options));
    return {
      call: (name) => client.callTool({ name }, undefined, { timeout: TIMEOUT_MS }),
      close: () => client.close(),
    };
  },

  async 'SDK v2'(url, auth) {
    const client = new v2.Client(clientInfo);
    const options = { authProvider: loggedInProvider(auth) as v2.OAuthClientProvider, requestInit: { headers } };
    await client.connect(new v2.StreamableHTTPClientTransport(new URL(url), options));
    return { call: (name) => client.callTool({ name }, { timeout: TIMEOUT_MS }), close: () => client.close() };
  },
};

/** The SDKs leave storage to the program. This keeps one login in memory. */
function loggedInProvider(auth: AuthServer): OAuthClientProvider {
  const { access_token, refresh_token, client_id } = auth.seed();
  const { issuer } = auth;
  const seeded = { access_token, refresh_token, token_type: 'Bearer', issuer };
  let tokens: OAuthTokens | undefined = seeded;
  return {
    redirectUrl: 'http://127.0.0.1/callback',
    clientMetadata: { redirect_uris: ['http://127.0.0.1/callback'] },
    clientInformation: () => ({ client_id, issuer }),
    tokens: () => tokens,
    saveTokens: (saved) => void (tokens = saved),
    invalidateCredentials: () => void (tokens = undefined),
    redirectToAuthorization() {},
    saveCodeVerifier() {},
    codeVerifier: () => '',
  };
}
