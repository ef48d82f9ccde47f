// A corporate proxy and a private CA. For a real server, set HTTPS_PROXY, and CA_FILE to the CA's certificate.
import { readFile } from 'node:fs/promises';
import { McpClient } from '@hopwise/mcp-client';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { PROXIED_HOST, startProxy, startTlsFront } from '@hopwise/testkit/proxies';
import { undiciFetch } from '@hopwise/undici-fetch';
import { realUrl } from './support/servers.ts';
import { namesOf } from './support/text.ts';

await using server = await startMcpServer();
await using tls = await startTlsFront(server.port);
await using proxy = await startProxy();
if (!realUrl) Object.assign(process.env, { https_proxy: proxy.origin, no_proxy: '' });

const { CA_FILE } = process.env;
const ca = realUrl ? CA_FILE && (await readFile(CA_FILE, 'utf8')) : tls.ca;

// A loopback address never goes through a proxy, so the embedded server has a name that only the proxy knows.
const url = realUrl ?? `https://${PROXIED_HOST}:${tls.port}/mcp`;

// undiciFetch reads HTTPS_PROXY and NO_PROXY. OAuth traffic would use this fetch too.
await using client = new McpClient({ url, fetch: undiciFetch({ tls: { ca } }) });
console.log(namesOf((await client.listTools()).tools));
if (!realUrl) console.log(`  ports that the proxy tunnelled to: ${proxy.tunnelled.size}`);
