// Import time, and the time to a first answer. Each sample is from a new process.
import { run } from '../shell.ts';
import { BASELINE, OURS } from './clients.ts';
import { type Figure, times, whole } from './figure.ts';
import { inTurn, median, medianRatio } from './measure.ts';
import type { Plan } from './plan.ts';
import { startServer, urlOf } from './processes.ts';

const SDK = ['index', 'streamableHttp'].map((file) => `@modelcontextprotocol/sdk/client/${file}.js`);

/** Gives how long our program takes over how long theirs does, and says so in words. */
async function compare(rounds: number, ours: string, theirs: string): Promise<{ ratio: number; measured: string }> {
  const [oursMs = [], theirsMs = []] = await inTurn(rounds, [ours, theirs], async (code) => {
    const timed = `const start = performance.now(); ${code}; console.log(performance.now() - start); process.exit()`;
    return Number(
      await run(import.meta.dirname, [process.execPath, '--input-type=module', '--eval', timed], { NO_COLOR: '1' }),
    );
  });
  const ratio = medianRatio(oursMs, theirsMs);
  return { ratio, measured: `${times(ratio)} (${whole(median(oursMs))} and ${whole(median(theirsMs))} ms)` };
}

export async function measureStartUp({ isQuick }: Plan): Promise<Figure[]> {
  const rounds = isQuick ? 5 : 13;
  const imports = await compare(
    rounds,
    "await import('@hopwise/mcp-client')",
    SDK.map((file) => `await import('${file}')`).join(';'),
  );

  await using server = await startServer();
  const args = JSON.stringify([await urlOf(server, 'JSON'), ...(await server.call<unknown[]>('seed', 1))]);
  const firstCall = (name: string): string =>
    `await (await (await import('./clients.js')).CLIENTS['${name}'](...${args}))(1)`;
  const firstAnswer = await compare(rounds, firstCall(OURS), firstCall(BASELINE));

  return [
    { what: `Import time over ${BASELINE}'s`, target: 'at most 1.2×', ...imports, met: imports.ratio <= 1.2 },
    {
      what: `From import to the first answer, over ${BASELINE}'s`,
      target: 'at most 1×',
      ...firstAnswer,
      met: firstAnswer.ratio <= 1,
    },
  ];
}
