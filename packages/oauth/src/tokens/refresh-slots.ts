import { HopwiseError } from '@hopwise/core';
import { formatDuration, Semaphore } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { Entry } from '../store/entry.ts';
import type { TokenStore } from '../store/token-store.ts';

const SLOTS_PER_STORE = 32;
/** Fewer, so that one server whose token endpoint stalls leaves the others more than the one that each always gets. */
const SLOTS_PER_SERVER = 28;

/** By path where there is one, since each client makes its own handle on a token file. An idle store has none. */
const slotsByStore = new Map<string | TokenStore, Semaphore>();

/**
 * Waits until this process may start one more refresh on the store, and returns a function to call once it is saved.
 *
 * A refresh token that is spent but not yet saved is lost in a crash, so the limit bounds that loss. The wait has no
 * time limit while the queue moves.
 * @throws `AUTH_UNAVAILABLE` if no refresh finishes within `timeoutMs`, or the signal's reason.
 */
export async function takeRefreshSlot(
  config: ProviderConfig,
  login: Entry | undefined,
  signal: AbortSignal,
): Promise<() => void> {
  const { store, url, timeoutMs: ms } = config;
  signal.throwIfAborted();
  const key = store.path ?? store;
  const slots = slotsByStore.get(key) ?? new Semaphore(SLOTS_PER_STORE, SLOTS_PER_SERVER);
  slotsByStore.set(key, slots);
  const onStall = (): Error => {
    const problem = `The refresh waited behind others on the same store, and none finished in ${formatDuration(ms)}.`;
    return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: 'The login is kept. Try again later.' });
  };
  // Servers behind one gateway share an origin, and each may have a token endpoint of its own.
  const group = `${url.origin} ${login?.token_endpoint}`;
  const release = await slots.acquire({ group, stallMs: ms, onStall, signal });
  return () => {
    release();
    if (slots.isIdle) slotsByStore.delete(key);
  };
}
