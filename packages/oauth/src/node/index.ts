export { defaultStorePath, fileStore } from './file-store.ts';
export { type LoopbackLoginOptions, loopbackLogin } from './loopback-login.ts';

/** The `lookup` option for Node: resolves a host name as `fetch` does, with the operating system's resolver. */
export async function systemLookup(hostname: string): Promise<string[]> {
  const { lookup } = await import('node:dns/promises');
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}
