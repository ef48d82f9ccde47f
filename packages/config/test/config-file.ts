import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { temporaryFile } from '@hopwise/testkit/test-utils';

/** Writes text or bytes as they are, and anything else as JSON. */
export async function writeConfig(path: string, content: unknown) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

export async function configFile(content: unknown, name = 'mcp.json') {
  return writeConfig(await temporaryFile(name), content);
}

/** As Notepad saves a file: with a byte order mark and CRLF. */
export const asWindowsSavesIt = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

/** One server named "work" as each editor writes it. It sends the variable KEY in the header X-Key. */
export const DIALECTS: Record<string, (url: string) => string> = {
  'Claude Code': (url) => `{
  "mcpServers": {
    "work": { "type": "http", "url": "${url}", "headers": { "X-Key": "\${KEY}" } }
  }
}`,
  'VS Code': (url) => `{
  // Comments and trailing commas are legal here.
  "inputs": [],
  "servers": {
    "work": { "type": "http", "url": "${url}", /* secret */ "headers": { "X-Key": "\${env:KEY}", }, },
  },
}`,
  Cursor: (url) => `{
  "mcpServers": { "work": { "url": "${url}", "headers": { "X-Key": "\${env:KEY}" } } }
}`,
  'Gemini CLI': (url) => `{
  "theme": "dark",
  "mcpServers": { "work": { "httpUrl": "${url}", "headers": { "X-Key": "$KEY" }, "trust": false } }
}`,
  Windsurf: (url) => `{
  "mcpServers": { "work": { "serverUrl": "${url}", "headers": { "X-Key": "\${env:KEY}" } } }
}`,
  'VS Code settings': (url) => `{
  "editor.fontSize": 13,
  "mcp": { "servers": { "work": { "url": "${url}", "headers": { "X-Key": "\${env:KEY}" } } } }
}`,
  Codex: (url) => `[mcp_servers.work]
url = "${url}"
env_http_headers = { X-Key = "KEY" }
`,
  opencode: (url) =>
    `{ "mcp": { "work": { "type": "remote", "url": "${url}", "headers": { "X-Key": "{env:KEY}" } } } }`,
  Zed: (url) => `{ "context_servers": { "work": { "url": "${url}", "headers": { "X-Key": "k1" } } } }`,
  'streamable-http': (url) => `{
  "mcpServers": {
    "work": { "type": "streamable-http", "url": "\${WORK_URL:-${url}}", "headers": { "X-Key": "\${KEY:-none}" } }
  }
}`,
  'another letter case': (url) => `{
  "mcp_servers": { "work": { "Type": "streamableHttp", "URL": "${url}", "Headers": { "X-Key": "\${KEY}" } } }
}`,
};
