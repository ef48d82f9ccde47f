// Jest loads modules itself, and cannot `require` an ES module as Node does. These are the two settings that work.
import { tarballsFor } from './packages.ts';
import { assertRefreshesAndCalls, createProject } from './project.ts';

const TEST = `test('calls a tool', async () => {
  const client = new McpClient({ url: process.env.MCP_URL, oauth: true });
  const { content } = await client.callTool('echo', { text: 'from the library' });
  await client.close();
  process.stdout.write(content[0].text);
}, 60_000);

test('names a refused connection', async () => {
  const server = (await import('node:net')).createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const client = new McpClient({ url: 'http://127.0.0.1:' + server.address().port });
  await new Promise((resolve) => server.close(resolve));
  await expect(client.listTools()).rejects.toMatchObject({ code: 'UNREACHABLE' });
  await client.close();
}, 60_000);`;

const JEST = ['node_modules/jest/bin/jest.js', '--runInBand', '--cacheDirectory', '.cache'];

export async function checkJest(): Promise<string> {
  await using project = await createProject([
    ...tarballsFor('@hopwise/mcp-client'),
    'jest@30',
    '@swc/jest',
    '@swc/core',
  ]);

  await project.write('client.test.js', `import { McpClient } from '@hopwise/mcp-client';\n${TEST}`);
  const asEsm = JSON.stringify({ transform: {} });
  await assertRefreshesAndCalls(project, ['node', '--experimental-vm-modules', ...JEST, '--config', asEsm]);

  await project.write('package.json', '{ "private": true }');
  const asCommonJs = JSON.stringify({ transform: { '\\.[jt]s$': '@swc/jest' }, transformIgnorePatterns: [] });
  await assertRefreshesAndCalls(project, ['node', ...JEST, '--config', asCommonJs]);
  return 'a Jest test refreshes a login and calls a tool, as ESM and compiled to CommonJS';
}
