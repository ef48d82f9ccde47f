// Deliberate faults in the product, to show that each check can fail. They are made as a worker loads the module.
import { readdir, readFile } from 'node:fs/promises';
import type { InitializeHook, LoadHook } from 'node:module';

type Break = [packageName: string, code: string, brokenCode: string];

export const BREAKS: Record<string, Break> = {
  replay: ['connection', ': wasNeverSent(error)', ': true'],
  'session-proof': ['connection', '&& provesNotExecuted(sign, confirmation)', ''],
  'own-error': ['core', '? "unproven" : "answered"', '? "unproven" : "rejected"'],
  'plain-401': ['core', 'await isPingRefused(send, url, init)', 'true'],
  'plain-4xx': ['core', '? "rejected" : "unproven"', '? "rejected" : "rejected"'],
  deadline: ['connection', 'this.#expire(limit)', '{}'],
  outcome: ['connection', 'throw outcomeUnknown(call, failure)', 'throw failure.error'],
  gateway: ['core', 'if (!readsAsRejection(status)) return "unknown"', 'if (status === 404) return "rejected"'],
  'token-origin': ['oauth', '.origin !== origin) return next(', '.origin === null) return next('],
  'header-origin': ['origin-headers', 'new URL(target).origin !== origin', 'false'],
  'session-origin': ['connection', 'session?.origin === origin', 'session'],
  'foreign-origin': ['core', 'trip?.isAway ? trip.undoAdditions(url, init) : init', 'init'],
  identity: ['connection', 'NAMES_CALLER.test(name) &&', 'false &&'],
  'refresh-origin': ['oauth', 'init.body && to.origin !== from.origin', 'false'],
  redaction: ['core', 'return blankOut(text, isSecret)', 'return text'],
  lock: ['oauth', 'this.store.lock(key, options)', '{ async release() {} }'],
  outage: ['oauth', 'isTransientReply(reply) || !(hasEnded', '!isTransientReply(reply) && !(hasEnded'],
  close: ['mcp-client', 'await this.#provider?.close()', ''],
  exit: ['oauth', 'EARLY_WAIT_MS = 1e4', 'EARLY_WAIT_MS = 0'],
  'late-reply': ['oauth', 'spendsToken ? LATE_REPLY_MS : 0', '0'],
  'lost-reply': ['oauth', 'result.outcome !== "unanswered" ||', 'true ||'],
  overload: ['core', 'isUrgent ? this.#urgentQueue : this.#queue', 'this.#queue'],
  'full-store': ['oauth', 'await locked.proveWritable()', ''],
  'failed-save': ['oauth', 'locked.writeOrRetry(', 'locked.write('],
  logout: ['oauth', 'CHECK_INTERVAL_MS = 5e3', 'CHECK_INTERVAL_MS = 60_000'],
  'session-owner': ['oauth', 'if (!sessions.admit(', 'if (false && !sessions.admit('],
};

const distOf = (packageName: string): URL => new URL(`../../../packages/${packageName}/dist/`, import.meta.url);

/** @throws if there is no such break, or the code that it replaces is not in the built product exactly once. */
export async function checkBreak(name: string): Promise<void> {
  if (!Object.hasOwn(BREAKS, name)) throw new Error(`--break must be one of: ${Object.keys(BREAKS).join(', ')}.`);
  const [packageName, code] = BREAKS[name]!;
  const dist = distOf(packageName);
  const files = (await readdir(dist, { recursive: true })).filter((file) => file.endsWith('.js'));
  const sources = await Promise.all(files.map((file) => readFile(new URL(file, dist), 'utf8')));
  if (sources.join().split(code).length === 2) return;
  throw new Error(
    `packages/${packageName}/dist does not hold "${code}" exactly once. Update tools/src/chaos/breaks.ts.`,
  );
}

/** The options that make Node take this module as its loader hooks, for one break. */
export function nodeOptionsFor(name: string | undefined): string[] {
  if (name === undefined) return [];
  const args = JSON.stringify([import.meta.url, { data: BREAKS[name] }]);
  const preload = `import { register } from 'node:module'; register(...${args});`;
  return ['--import', `data:text/javascript,${encodeURIComponent(preload)}`];
}

let chosen: Break;

export const initialize: InitializeHook<Break> = (data) => {
  chosen = data;
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const [packageName, code, brokenCode] = chosen;
  const loaded = await nextLoad(url, context);
  if (!url.startsWith(distOf(packageName).href)) return loaded;
  return { ...loaded, source: (await readFile(new URL(url), 'utf8')).replace(code, brokenCode) };
};
