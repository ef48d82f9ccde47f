// What `npm start` runs. Every figure that it prints comes from the servers' own records.
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { showHeaders } from './headers.ts';
import { showOAuth } from './oauth.ts';

await using mcpServer = await startMcpServer({ tools: { sum: ({ a, b }) => String(Number(a) + Number(b)) } });
await showHeaders(mcpServer.origin);
await showOAuth(mcpServer.origin);
