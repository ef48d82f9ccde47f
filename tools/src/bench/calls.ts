// The CPU time of a call through each interface, beside the peers that a user would pick in its place.
import type { Target } from './clients.ts';
import { type Comparison, compare } from './comparison.ts';
import { JOBS, type JobName } from './jobs.ts';
import { inTurn } from './measure.ts';
import type { Plan } from './plan.ts';
import { prepare, type Replies, type Subject, startClient, startServer, targetOf } from './processes.ts';
import { startProxy } from './programs.ts';

/** For each job, the least that the fastest peer's CPU time over ours should be. */
type Goals = Partial<Record<JobName | 'first', number>>;

interface Match {
  replies: Replies;
  peers: string[];
  ours: Record<string, Goals>;
  /** What the report adds to the name of each of `ours`. */
  note?: string;
  start?: (name: string, target: Target) => Promise<Subject>;
}

const HTTP_PEERS = ['SDK 1.x', 'SDK v2', 'AI SDK'];
const LARGE = { rows: 1, text: 1, args: 1, image: 1, list: 1, rows10: 1, text10: 1, args10: 1, image10: 1, list10: 1 };

export const MATCHES: Record<string, Match> = {
  json: {
    replies: 'JSON',
    peers: HTTP_PEERS,
    ours: {
      McpClient: { small: 2, single: 2, first: 1, ...LARGE },
      McpPool: { small: 2, rows: 1 },
      McpClientTransport: { small: 2, rows: 1 },
    },
  },
  sse: {
    replies: 'SSE',
    note: ', SSE replies',
    peers: HTTP_PEERS,
    ours: { McpClient: { small: 2, rows: 1, image10: 1 } },
  },
  middleware: {
    replies: 'JSON',
    peers: ['SDK 1.x'],
    ours: { Middleware: { small: 1, rows: 1 }, 'Middleware on undiciFetch': { small: 2, rows: 1 } },
  },
  adapter: { replies: 'JSON', peers: ['AI SDK tools'], ours: { toAiTools: { small: 2, text: 1, image: 1 } } },
  stdio: {
    replies: 'JSON',
    peers: HTTP_PEERS.map((name) => `${name} on stdio`),
    ours: { 'McpClient on stdio': { small: 1, single: 1, rows: 1, args: 1, rows10: 1 } },
  },
  proxy: {
    replies: 'JSON',
    peers: ['mcp-remote'],
    ours: { 'hopwise proxy': { small: 2, rows: 1.2, rows10: 1.2 } },
    start: startProxy,
  },
};

/** Rounds are short and the contenders take turns, so that a change in the machine's speed hits all of them alike. */
const ROUNDS = 6;
const WARM_UP_ROUNDS = 2;
/**
 * V8 is still optimizing until about the 14,000th call of a process, at a cost that would swamp a few short rounds.
 * So these calls have a row of their own, and the other rows show a warm process.
 */
const FIRST_CALLS = 16_000;
const FIRST_TITLE = `The first ${FIRST_CALLS.toLocaleString('en')} small calls of a process`;

export async function measureCalls(match: Match, { isQuick }: Plan): Promise<Comparison[]> {
  const samples: Samples = {};
  // Each trial has new processes, since the same code can stay several percent slower in one than in the next.
  for (let trial = 0; trial < (isQuick ? 1 : 5); trial++) await runTrial(match, samples);

  return Object.entries(match.ours).flatMap(([ours, goals]) =>
    Object.entries(goals).map(([job, atLeast]) => ({
      ...compare(
        { ours, job: job === 'first' ? FIRST_TITLE : JOBS[job as JobName].title, atLeast },
        match.peers,
        samples[job]!,
      ),
      ours: ours + (match.note ?? ''),
    })),
  );
}

/** By job and contender, the CPU time of a call in each trial. */
type Samples = Record<string, Record<string, number[]>>;

async function runTrial({ replies, peers, ours, start = startClient }: Match, samples: Samples): Promise<void> {
  await using server = await startServer();
  const subjects = new Map<string, Subject>();

  /** The mean, since a median would leave out the few rounds in which a full garbage collection falls. */
  async function measure(row: string, names: string[], job: JobName, rounds: number, skipped = 0): Promise<void> {
    const costs = await inTurn(skipped + rounds, names, (name) => subjects.get(name)!.run(job));
    for (const [index, name] of names.entries()) {
      const totalUs = costs[index]!.slice(skipped).reduce((sum, { cpuUs }) => sum + cpuUs, 0);
      ((samples[row] ??= {})[name] ??= []).push(totalUs / rounds);
    }
  }

  try {
    const all = [...Object.keys(ours), ...peers];
    for (const name of all) subjects.set(name, await start(name, await targetOf(server, replies)));
    // In turns, since V8 drops optimized code in a process that has to wait for the others to warm up.
    await measure('first', all, 'small', FIRST_CALLS / JOBS.small.calls);
    for (const job of Object.keys(JOBS) as JobName[]) {
      const names = Object.keys(ours).filter((name) => ours[name]?.[job]);
      if (names.length === 0) continue;
      await prepare(server, job);
      await measure(job, [...names, ...peers], job, ROUNDS, WARM_UP_ROUNDS);
    }
  } finally {
    for (const subject of subjects.values()) await subject[Symbol.asyncDispose]();
  }
}
