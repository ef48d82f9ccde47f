import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { sleep } from '@hopwise/core/internal';
import type { LoginAttempt, ProviderConfig } from '../config/provider-config.ts';
import { assertSafeAddress } from '../protocol/address-guard.ts';
import { nameOf } from '../protocol/authorization-server.ts';
import { postAsClient } from '../protocol/client-auth.ts';
import { headerText, number, text } from '../protocol/fields.ts';
import { isTransientReply } from '../protocol/http.ts';
import { DEVICE_GRANT } from '../protocol/registration.ts';
import { loginError } from '../protocol/replies.ts';
import { VERIFICATION_PAGE_FIELDS } from '../quirks/providers.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { createPendingLogin, exchange, loginAdvice, toLogin } from './exchange.ts';

/** A device login that waits for the user (RFC 8628 3.2). */
interface PendingDevice {
  url: string;
  userCode: string;
  deviceCode: string;
  intervalMs: number;
}

const POLL_STEP_MS = 5000;
const MIN_INTERVAL_MS = 100;

/** Runs the device grant: https://www.rfc-editor.org/rfc/rfc8628 */
export async function logInOnDevice({ config, save, handler, found, signal, clients }: LoginAttempt): Promise<void> {
  const endpoint = found.server.device_authorization_endpoint;
  if (!endpoint) {
    const problem = `${nameOf(found.server)} lists no device endpoint on the origin of its token endpoint.`;
    throw new HopwiseError('LOGIN_FAILED', problem, {
      option: 'deviceAuthorizationEndpoint',
      advice: 'Log in with a browser instead, or set "deviceAuthorizationEndpoint" if it has one.',
    });
  }
  const pending = await createPendingLogin(found, await clients.get(found, undefined));
  const device = await requestCodes(config, endpoint, pending, signal);
  signal.throwIfAborted();

  // Polling does not wait for the handler, but is of no use if the user never sees the code.
  const handlerFailed = new AbortController();
  const show = async (): Promise<unknown> =>
    handler?.showCode?.({ url: device.url, userCode: device.userCode, signal });
  show().catch((error: unknown) => handlerFailed.abort(error));
  const login = await pollForToken(config, pending, device, AbortSignal.any([signal, handlerFailed.signal]));
  await save(() => login);
}

/** Asks for the code that the user enters. */
async function requestCodes(
  config: ProviderConfig,
  endpoint: string,
  pending: PendingLogin,
  signal: AbortSignal,
): Promise<PendingDevice> {
  const params = { scope: pending.requested_scope, resource: pending.resource, ...config.authorizationParams };
  const reply = await postAsClient(config, pending, endpoint, params, { signal });
  const { body } = reply;
  const page = VERIFICATION_PAGE_FIELDS.map((name) => text(body[name])).find(Boolean);
  const userCode = headerText(body.user_code);
  const deviceCode = text(body.device_code);
  if (!page || !userCode || !deviceCode) {
    const advice = loginAdvice(config, pending, reply.error) ?? { advice: 'Log in with a browser instead.' };
    throw loginError('the request for a device code', endpoint, reply, advice);
  }
  await assertSafeAddress(config, page, 'the verification page');
  const intervalMs = (number(body.interval) ?? POLL_STEP_MS / 1000) * 1000;
  return { url: new URL(page).href, userCode, deviceCode, intervalMs };
}

/** Polls until the user has answered, or the signal aborts. An outage only slows it (RFC 8628 3.5). */
async function pollForToken(
  config: ProviderConfig,
  pending: PendingLogin,
  { deviceCode, intervalMs }: PendingDevice,
  signal: AbortSignal,
): Promise<Entry> {
  const grant = { grant_type: DEVICE_GRANT, device_code: deviceCode };
  let waitMs = Math.max(intervalMs, MIN_INTERVAL_MS);
  for (;;) {
    await sleep(Math.min(waitMs, config.loginTimeoutMs), signal);
    const reply = await exchange(config, pending, grant, signal).catch((error: unknown) => {
      if (!isHopwiseError(error, 'AUTH_UNAVAILABLE')) throw error;
    });
    if (!reply || isTransientReply(reply) || reply.body.error === 'slow_down') waitMs += POLL_STEP_MS;
    else if (reply.body.error !== 'authorization_pending') return toLogin(config, pending, reply, 'the device code');
  }
}
