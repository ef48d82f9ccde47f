import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { sleep } from '@hopwise/core/internal';
import type { LoginAttempt } from '../config/grant-flow.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { addressProblem } from '../protocol/address.ts';
import { nameOf } from '../protocol/authorization-server.ts';
import { postAsClient } from '../protocol/client-auth.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { loginError } from '../protocol/error-reply.ts';
import { headerText, number, text } from '../protocol/fields.ts';
import { isOutage } from '../protocol/http.ts';
import { DEVICE_GRANT, register } from '../protocol/registration.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { createPendingLogin, exchange, toLogin, userClient } from './exchange.ts';

/** A device login that waits for its person (RFC 8628 3.2). */
export interface PendingDevice {
  url: string;
  userCode: string;
  deviceCode: string;
  intervalMs: number;
}

const POLL_STEP_MS = 5000;
const MIN_INTERVAL_MS = 100;

/** Gives the device authorization endpoint. @throws `LOGIN_FAILED` if the server has none. */
export function deviceEndpoint({ server }: Discovery): string {
  if (server.device_authorization_endpoint) return server.device_authorization_endpoint;
  const message = `${nameOf(server)} does not offer the device grant on the origin of its token endpoint.`;
  throw new HopwiseError('LOGIN_FAILED', `${message} Log in with a browser instead.`);
}

/** Asks for the code that a person enters. */
export async function beginDevice(
  config: ProviderConfig,
  endpoint: string,
  draft: PendingLogin,
  signal: AbortSignal,
): Promise<PendingDevice> {
  const params = { scope: draft.requested_scope, resource: draft.resource, ...config.authorizationParams };
  const reply = await postAsClient(config, draft, endpoint, params, { signal });
  const { body } = reply;
  // Google calls it `verification_url`.
  const page = text(body.verification_uri_complete) ?? text(body.verification_uri) ?? text(body.verification_url);
  const userCode = headerText(body.user_code);
  const deviceCode = text(body.device_code);
  if (!page || !userCode || !deviceCode) throw loginError(endpoint, reply, 'Check that the client may use this grant.');
  const problem = addressProblem(config, page);
  if (problem) throw new HopwiseError('LOGIN_FAILED', `Refused the verification page: ${problem}. Tell its owner.`);
  const intervalMs = (number(body.interval) ?? POLL_STEP_MS / 1000) * 1000;
  return { url: new URL(page).href, userCode, deviceCode, intervalMs };
}

/** Polls until the person has answered, or the signal aborts. An outage only slows it (RFC 8628 3.5). */
export async function awaitDevice(
  config: ProviderConfig,
  draft: PendingLogin,
  { deviceCode, intervalMs }: PendingDevice,
  signal: AbortSignal,
): Promise<Entry> {
  const grant = { grant_type: DEVICE_GRANT, device_code: deviceCode };
  let waitMs = Math.max(intervalMs, MIN_INTERVAL_MS);
  for (;;) {
    await sleep(Math.min(waitMs, config.loginTimeoutMs), signal);
    const reply = await exchange(config, draft, grant, signal).catch((error: unknown) => {
      if (!isHopwiseError(error, 'AUTH_UNAVAILABLE')) throw error;
    });
    if (!reply || isOutage(reply) || reply.body.error === 'slow_down') waitMs += POLL_STEP_MS;
    else if (reply.body.error !== 'authorization_pending') return toLogin(draft, reply, 'Log in again.');
  }
}

export async function logInOnDevice({ config, save, handler, found, signal }: LoginAttempt): Promise<void> {
  const endpoint = deviceEndpoint(found);
  const client = userClient(config, found) ?? (await register(config, found, undefined, signal));
  const draft = await createPendingLogin(found, client);
  const pending = await beginDevice(config, endpoint, draft, signal);
  signal.throwIfAborted();
  const unshown = new AbortController();
  const show = async (): Promise<unknown> =>
    handler?.showCode?.({ url: pending.url, userCode: pending.userCode, signal });
  show().catch((error: unknown) => unshown.abort(error));
  const login = await awaitDevice(config, draft, pending, AbortSignal.any([signal, unshown.signal]));
  await save(() => login);
}
