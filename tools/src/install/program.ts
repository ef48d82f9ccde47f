// A new user's first program. It is compiled, bundled and run beside each install. It has no top-level await, so that
// it also works as CommonJS.
import { McpClient } from '@hopwise/mcp-client';

async function main(url: string): Promise<void> {
  const client = new McpClient({ url, oauth: true, headers: () => ({ 'x-greeting': 'from the library' }) });
  try {
    console.log((await client.callTool('header', { name: 'x-greeting' })).content);
  } finally {
    await client.close();
  }
}

void main(String(process.env.MCP_URL));
