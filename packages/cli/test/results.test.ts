import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { isLinux, sandbox } from './sandbox.ts';

const KEY = 'key-1234567890';
const LINK = `https://consent.example/authorize?request_uri=${'a'.repeat(100)}`;
const GIF = Buffer.from('GIF89a\x01\0\x01\0').toString('base64');

async function serve() {
  const tools: any = {
    summary: () => ({ content: [{ type: 'text', text: 'Warm' }], structuredContent: { celsius: 21 } }),
    repeat: () => ({ content: [{ type: 'text', text: 'Warm' }], structuredContent: { result: 'Warm' } }),
    picture: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: GIF }] }),
    invalid: () => Promise.reject(new McpError(-32602, 'Invalid params', { reason: 'No such project', key: KEY })),
    consent: () => Promise.reject(new McpError(-32042, 'Sign in', { elicitations: [{ mode: 'url', url: LINK }] })),
  };
  return autoClose(await startMcpServer({ tools })).url;
}

test("an error's data is shown redacted, and a consent link whole", async () => {
  const [url, box] = [await serve(), await sandbox()];
  expect(await box.run(['call', url, 'invalid', '-H', `X-API-Key: ${KEY}`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Invalid params: {"reason":"No such project","key":"[redacted]"}'),
  });
  expect(await box.run(['call', url, 'consent'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`\n  ${LINK}\n`),
  });
});

test('a pipe gets only the text of a result, and an image is saved as what its bytes are', async () => {
  const [url, box] = [await serve(), await sandbox()];
  expect((await box.run(['call', url, 'summary'])).stdout).toBe('Warm\n');
  expect((await box.run(['call', url, 'picture', '--save', '.'])).stdout).toContain(
    'image/gif, 10 bytes: saved as image-1.gif',
  );
});

test.runIf(isLinux)('a terminal gets the data beside a summary, a repeat once, and a link unwrapped', async () => {
  const [url, box] = [await serve(), await sandbox()];
  const shown = async (tool: string) => (await box.onTerminal(['call', url, tool], { NO_COLOR: '1' }).done).stdout;
  expect(await shown('summary')).toMatch(/Warm[^]*"celsius": 21/);
  expect((await shown('repeat')).match(/Warm/g)).toHaveLength(1);
  expect(await shown('consent')).toContain(LINK);
});
