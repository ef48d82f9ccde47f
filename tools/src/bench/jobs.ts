// What the clients are asked to do, and what the server answers. Both sides make the same data from a job's name.
import assert from 'node:assert/strict';

type Fields = Record<string, unknown>;

/** Any MCP client, as the benchmark calls it. */
export interface Contender {
  callTool(name: string, args: Fields): Promise<unknown>;
  listTools(): Promise<unknown>;
}

export interface Job {
  title: string;
  /** How many calls a round has, and how many of them are in flight. */
  calls: number;
  atOnce: number;
  args?: () => Fields;
  result: () => Fields;
  /** Throws unless a client has returned the whole result. */
  check(result: { content?: Fields[]; structuredContent?: { rows: unknown[] }; tools?: unknown[] }): void;
}

const CITIES = ['Oslo', 'São Paulo', 'Kraków', '東京', 'Lagos'];
/** About half a megabyte of rows. */
const ROWS = 2500;

function rows(count: number): Fields[] {
  return Array.from({ length: count }, (_, id) => ({
    id,
    name: `Order ${id} of the "spring" catalogue`,
    city: CITIES[id % CITIES.length],
    score: Math.sin(id),
    placedAt: new Date(1.7e12 + id * 9e6).toISOString(),
    tags: ['retail', id % 3 ? 'paid' : 'open'],
    total: { amount: id * 7, currency: 'EUR' },
  }));
}

function tool(index: number): Fields {
  const property = (name: string): Fields => ({ type: 'string', description: `The ${name} of the record to act on.` });
  const properties = Object.fromEntries(
    ['id', 'owner', 'title', 'state', 'cursor'].map((name) => [name, property(name)]),
  );
  const description = `Acts on records of kind ${index}. `.repeat(6);
  return { name: `tool_${index}`, description, inputSchema: { type: 'object', properties, required: ['id'] } };
}

function textJob(title: string, calls: number, atOnce: number, make: () => string): Job {
  let length: number | undefined;
  return {
    title,
    calls,
    atOnce,
    result: () => ({ content: [{ type: 'text', text: make() }] }),
    check: ({ content }) => assert.equal(String(content?.[0]?.text).length, (length ??= make().length)),
  };
}

function rowsJob(title: string, calls: number, count: number): Job {
  return {
    title,
    calls,
    atOnce: 1,
    result: () => ({ content: [], structuredContent: { rows: rows(count) } }),
    check: ({ structuredContent }) => assert.equal(structuredContent?.rows.length, count),
  };
}

function imageJob(title: string, calls: number, characters: number): Job {
  const bytes = (): Buffer => Buffer.from(Array.from({ length: characters * 0.75 }, (_, at) => (at * at) % 251));
  return {
    title,
    calls,
    atOnce: 1,
    result: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: bytes().toString('base64') }] }),
    check: ({ content }) => assert.equal(String(content?.[0]?.data).length, characters),
  };
}

function listJob(title: string, calls: number, count: number): Job {
  return {
    title,
    calls,
    atOnce: 1,
    result: () => ({ tools: Array.from({ length: count }, (_, index) => tool(index)) }),
    check: ({ tools }) => assert.equal(tools?.length, count),
  };
}

const line = (): string => 'x'.repeat(100);

export type JobName =
  'small' | 'single' | 'rows' | 'text' | 'args' | 'image' | 'list' | `${'rows' | 'text' | 'args' | 'image' | 'list'}10`;

/** A job's name is also the name of its tool. Those that list are `tools/list`. */
export const JOBS: Record<JobName, Job> = {
  small: textJob('A small call, 16 at once', 2000, 16, line),
  rows: rowsJob('A result of 0.5 MB of rows', 40, ROWS),
  // After the jobs that every client does, since V8 shrinks the heap of one that waits.
  single: textJob('A small call, one at a time', 1000, 1, line),
  text: textJob('A result of 0.5 MB of JSON as text', 40, 1, () => JSON.stringify(rows(ROWS))),
  args: { ...textJob('0.5 MB of arguments', 40, 1, line), args: () => ({ rows: rows(ROWS) }) },
  image: imageJob('A 1 MB image', 40, 1e6),
  list: listJob('A list of 500 tools', 40, 500),
  rows10: rowsJob('A result of 5 MB of rows', 3, 10 * ROWS),
  text10: textJob('A result of 5 MB of JSON as text', 3, 1, () => JSON.stringify(rows(10 * ROWS))),
  args10: { ...textJob('5 MB of arguments', 3, 1, line), args: () => ({ rows: rows(10 * ROWS) }) },
  image10: imageJob('A 10 MB image', 3, 1e7),
  list10: listJob('A list of 5,000 tools', 3, 5000),
};

/** Returns a function that does a job once, and checks its result. */
export function workOf(name: JobName, client: Contender): () => Promise<void> {
  const job = JOBS[name];
  const args = job.args?.() ?? { query: 'hops' };
  const send = name.startsWith('list') ? () => client.listTools() : () => client.callTool(name, args);
  return async () => job.check((await send()) as Fields);
}
