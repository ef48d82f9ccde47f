// Deliberate faults in the product, to show that each check can fail. They are made as a worker loads the module.
import { readFile } from 'node:fs/promises';
import type { InitializeHook, LoadHook } from 'node:module';

type Break = [file: string, code: string, brokenCode: string];

export const BREAKS: Record<string, Break> = {
  replay: ['connection/dist/http/recording-fetch.js', 'wasNeverSent(error)', 'true'],
  'session-proof': ['connection/dist/session/session.js', 'provesNotExecuted(sign, confirmation)', 'true'],
  'own-error': ['connection/dist/http/http-failure.js', 'rpcError && isOwnError(response, attempt)', 'false'],
  'own-401': ['oauth/dist/request/rejection.js', 'await isErrorOfCall(messages, requestBody)', 'false'],
  deadline: ['connection/dist/call/deadline.js', 'this.#expire(limit)', '{}'],
  outcome: ['connection/dist/requests/replay.js', 'throw outcomeUnknown(call, failure)', 'throw failure.error'],
  gateway: ['connection/dist/quirks/http.js', '!CAN_FOLLOW_THE_WORK.includes(status)', 'true'],
  'token-origin': ['oauth/dist/request/authorizer.js', 'new URL(url).origin !== origin', 'false'],
  'header-origin': ['origin-headers/dist/origin-headers.js', 'new URL(target).origin !== origin', 'false'],
  'session-origin': ['connection/dist/http/endpoint.js', 'session?.origin === origin', 'session'],
  'refresh-origin': ['oauth/dist/protocol/http.js', 'init.body && to.origin !== from.origin', 'false'],
  redaction: ['core/dist/internal/redact.js', 'return blankOut(text, isSecret)', 'return text'],
  lock: ['oauth/dist/tokens/stored-login.js', 'this.store.lock(key, options)', '{ async release() {} }'],
  outage: ['oauth/dist/grants/refresh-error.js', 'isOutage(reply) ||', '!isOutage(reply) &&'],
  close: ['mcp-client/dist/mcp-client.js', 'await this.#provider?.close()', ''],
  exit: ['oauth/dist/tokens/renewal.js', 'EARLY_WAIT_MS = 10_000', 'EARLY_WAIT_MS = 0'],
  'late-reply': ['oauth/dist/tokens/refresh-login.js', 'spendsToken ? LATE_REPLY_MS : 0', '0'],
  'full-store': ['oauth/dist/tokens/refresh-login.js', 'await locked.proveWritable()', ''],
  'failed-save': ['oauth/dist/tokens/refresh-login.js', 'locked.writeOrRetry(', 'locked.write('],
  logout: ['oauth/dist/tokens/token-manager.js', 'CHECK_INTERVAL_MS = 5000', 'CHECK_INTERVAL_MS = 60_000'],
  'session-owner': ['oauth/dist/request/authorizer.js', '!this.#sessions.admit(request, loginId)', 'false'],
};

const urlOf = (file: string): URL => new URL(`../../../packages/${file}`, import.meta.url);

/** @throws if there is no such break, or the code that it replaces is not in the built product exactly once. */
export async function checkBreak(name: string): Promise<void> {
  if (!Object.hasOwn(BREAKS, name)) throw new Error(`--break must be one of: ${Object.keys(BREAKS).join(', ')}.`);
  const [file, code] = BREAKS[name]!;
  if ((await readFile(urlOf(file), 'utf8')).split(code).length === 2) return;
  throw new Error(`packages/${file} does not hold "${code}" exactly once. Update tools/src/chaos/breaks.ts.`);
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
  const [file, code, brokenCode] = chosen;
  const loaded = await nextLoad(url, context);
  if (url !== urlOf(file).href) return loaded;
  return { ...loaded, source: (await readFile(urlOf(file), 'utf8')).replace(code, brokenCode) };
};
