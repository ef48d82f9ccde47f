import { invalidConfig } from './options.ts';

/** Whether this is Windows. A runtime with only web-standard APIs has no `process`. */
export function isWindows(): boolean {
  return globalThis.process?.platform === 'win32';
}

/**
 * workerd has Node's modules, but many of their functions only throw, or forget what they were given.
 * @throws `CONFIG_INVALID` on workerd, and nothing elsewhere.
 */
export function refuseOnWorkerd(feature: string, reason: string, advice: string): void {
  if (globalThis.navigator?.userAgent !== 'Cloudflare-Workers') return;
  throw invalidConfig(`${feature} cannot work on workerd, ${reason}.`, advice);
}
