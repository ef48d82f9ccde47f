// A stdio server that outlives the end of its input, as one with a timer does. Usage: lingering-server.js <port> ...
// It stays connected to the roll call on that port, and exits only when it is killed or the roll call ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [script = '', port = '', ...args] = process.argv.slice(1);
const rollCall = connect(Number(port), '127.0.0.1').on('error', () => {});
rollCall.on('close', () => process.exit()).resume();
await once(rollCall, 'connect');
if (args.includes('--stubborn')) process.on('SIGTERM', () => {});

const TOOLS: Record<string, () => unknown> = {
  about: () => ({ pid: process.pid, args, path: process.env.PATH }),
  /** Tells the roll call that a call is running, and never answers. */
  hang: () => new Promise(() => rollCall.write('busy')),
  /** Exits, and leaves a child that holds stdout. On Windows, Node would end a child that is not detached. */
  async crash() {
    const child = spawn(process.execPath, [script, port, '--child'], {
      stdio: ['ignore', 'inherit', 'pipe'],
      detached: process.platform === 'win32',
    });
    await once(child.stderr, 'data');
    process.exit(7);
  },
};

async function answer(method: string, params: { name: string }): Promise<unknown> {
  if (method === 'tools/call')
    return { content: [{ type: 'text', text: JSON.stringify(await TOOLS[params.name]?.()) }] };
  if (method !== 'initialize') return { tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: {} })) };
  return {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'lingering', version: '1' },
  };
}

if (args.includes('--child')) process.stderr.write('Connected');
else {
  createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    void answer(method, params).then((result) =>
      process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`),
    );
  });
}
