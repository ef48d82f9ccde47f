import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { fromNpm } from '../install.ts';
import type { Runtime, Setup } from '../runtime.ts';

export interface Worker extends AsyncDisposable {
  origin: string;
}

let installed: Promise<string> | undefined;

/**
 * Bundles a module much as wrangler does, and serves it on loopback.
 * @param options Options of miniflare.
 */
export async function startWorker(source: string, resolveDir: string, options: object): Promise<Worker> {
  const { Miniflare } = createRequire(join(await (installed ??= fromNpm('miniflare')), 'package.json'))('miniflare');
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'es2023',
    conditions: ['workerd', 'worker', 'browser', 'module'],
    logOverride: { 'ignored-bare-import': 'silent' },
    banner: { js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire('/');" },
  });
  const modules = [{ type: 'ESModule', path: 'worker.js', contents: outputFiles[0]?.text }];
  // Without `cf: false`, miniflare downloads a sample of Cloudflare's request properties.
  const worker = new Miniflare({ modules, cf: false, host: '127.0.0.1', ...options });
  try {
    return { origin: (await worker.ready).origin, [Symbol.asyncDispose]: () => worker.dispose() };
  } catch (error) {
    await worker.dispose().catch(() => {});
    throw error;
  }
}

export async function openWorkerd(setup: Setup): Promise<Runtime> {
  const worker = await startWorker("export { default } from './worker.js';", setup.project.folder, {
    compatibilityDate: '2026-04-01',
    // Timers are then numbers, as under an older date. The example runs without this flag.
    compatibilityFlags: ['nodejs_compat', 'no_nodejs_global_timers'],
  });
  const run = async (name: string, input: unknown): Promise<unknown> => {
    const body = JSON.stringify({ name, input });
    const response = await fetch(worker.origin, { method: 'POST', body, signal: AbortSignal.timeout(60_000) });
    const text = await response.text();
    assert.ok(response.ok, text);
    return JSON.parse(text);
  };
  return { ...worker, kind: 'workerd', setup, run: run as Runtime['run'] };
}
