import { invalidConfig } from './options.ts';

/** Whether this is Windows. A runtime with only web-standard APIs has no `process`. */
export function isWindows(): boolean {
  return globalThis.process?.platform === 'win32';
}

export function isWorkerd(): boolean {
  return globalThis.navigator?.userAgent === 'Cloudflare-Workers';
}

/**
 * workerd has Node's modules, but many of their functions only throw, or forget what they were given.
 * @throws `CONFIG_INVALID` on workerd, and nothing elsewhere.
 */
export function refuseOnWorkerd(feature: string, reason: string, advice: string): void {
  if (isWorkerd()) throw invalidConfig(`${feature} cannot work on workerd, ${reason}.`, advice);
}
