import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { amendError, assertConfig, checkOptions, formatDuration } from '@hopwise/core/internal';
import { OAUTH_RULES } from '../config/check-options.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { PendingCode } from '../grants/code.ts';
import { authorizationEndpoint, beginCode, callbackParams, finishCode, unknownCallback } from '../grants/code.ts';
import { parseScope } from '../protocol/fields.ts';
import { configuredClient } from '../protocol/registration.ts';
import { ENTRY_VERSION } from '../store/entry.ts';
import { reservedKey } from '../store/keys.ts';
import { sharedClient } from '../tokens/shared-client.ts';
import type { TokenManager } from '../tokens/token-manager.ts';
import { prepareLogin, withoutOfflineAccess } from './log-in.ts';

/** Options of `beginLogin`. */
export interface BeginLoginOptions {
  /** Any JSON value to get back from `completeLogin`, such as the page to return to. It stays in the store. */
  data?: unknown;
  /** Scopes to ask for beside the usual ones, such as the `scopes` of a `LOGIN_REQUIRED` error. */
  scope?: string | readonly string[];
}

type StoredPending = PendingCode & { version: number; expires_at: number; data: unknown };

/** What a user's next try must do differently. A login that succeeds removes it. */
type LastTry = {
  /** The client of a try that the server has not been seen to accept. It may have forgotten that client. */
  unconfirmed_client_id?: string;
  offline_access_denied?: boolean;
};

/** How long these entries outlive the login's time limit, so that a late callback or a second try can be explained. */
const KEEP_MS = 24 * 3_600_000;

/** The first half of a web login. All that the second half needs goes into the store. */
export async function beginWebLogin(tokens: TokenManager, options: BeginLoginOptions): Promise<string> {
  checkOptions(options, { data: 'any', scope: OAUTH_RULES.scope });
  const { data, scope } = options;
  const { config, closing: signal } = tokens;
  const { redirectUri, grant, loginTimeoutMs } = config;
  assertConfig(
    redirectUri && grant.handlerMethod === 'authorize',
    'beginLogin() needs the default "grant", and "redirectUri" set to the URL of your callback route.',
  );
  assertUserIsNamed(config);
  const { store } = tokens.storedLogin;
  const lastTryKey = await pendingKey(tokens);
  const { unconfirmed_client_id, offline_access_denied } = ((await store.read(lastTryKey)) ?? {}) as LastTry;

  let { found } = await prepareLogin(tokens, { scopes: [...config.scopes, ...parseScope(scope)], signal });
  if (offline_access_denied) found = withoutOfflineAccess(config, found);
  // Fail before a client is registered.
  authorizationEndpoint(found);
  const client =
    configuredClient(config, found.server) ??
    (await sharedClient(config, store, { found, redirectUri, avoidClientId: unconfirmed_client_id, signal }));
  const { url, pending } = await beginCode(config, found, client, redirectUri);

  const expires_at = (Date.now() + loginTimeoutMs) / 1000;
  const stored: StoredPending = { version: ENTRY_VERSION, expires_at, ...pending, data };
  await store.write(await pendingKey(tokens, pending.state), { ...stored }, { ttlMs: loginTimeoutMs + KEEP_MS });
  await noteTry(tokens, { unconfirmed_client_id: client.client_id, offline_access_denied });
  return url;
}

/** The second half, on any replica. It returns the `data` that the first was given, as its errors do. */
export async function completeWebLogin(tokens: TokenManager, callbackUrl: string | URL): Promise<unknown> {
  const { config } = tokens;
  const params = callbackParams(callbackUrl);
  assertUserIsNamed(config);
  const { store } = tokens.storedLogin;
  const key = await pendingKey(tokens, params.get('state') ?? '');
  let pending: StoredPending | undefined;
  try {
    // Only this login's callbacks have this key, so this login's lock is enough to make each of them work once.
    await tokens.establish(async () => {
      pending = (await store.read(key)) as StoredPending | undefined;
      if (!pending) throw unknownCallback();
      await store.delete(key);
      if (pending.expires_at * 1000 <= Date.now()) throw expired(config);
      return finishCode(config, pending, params);
    });
  } catch (thrown) {
    const error = findHopwiseError(thrown);
    if (!error || !pending) throw thrown;
    // The server sent the browser back with one of these, so it knows the client.
    const offline_access_denied = error.option === 'offlineAccess';
    if (offline_access_denied || error.reason === 'denied') {
      await noteTry(tokens, { offline_access_denied }).catch(() => {});
    }
    const reason = error.reason ?? (error.code === 'LOGIN_FAILED' ? 'invalid' : undefined);
    throw amendError(error, { reason, data: pending.data });
  }
  // The login is saved, and an entry that stays behind costs at most one more registration.
  await store.delete(await pendingKey(tokens)).catch(() => {});
  return pending?.data;
}

/** A missing user id would otherwise fall back to the default name, and all users would share one login. */
function assertUserIsNamed({ serverName }: ProviderConfig): void {
  if (serverName !== undefined) return;
  throw new HopwiseError('CONFIG_INVALID', 'A web login needs a "serverName".', {
    option: 'serverName',
    advice: "Give each user a name of their own, made from the user's id.",
  });
}

async function noteTry(tokens: TokenManager, lastTry: LastTry): Promise<void> {
  const entry = { version: ENTRY_VERSION, ...lastTry };
  await tokens.storedLogin.store.write(await pendingKey(tokens), entry, { ttlMs: KEEP_MS });
}

function expired({ loginTimeoutMs }: ProviderConfig): HopwiseError {
  return new HopwiseError('LOGIN_FAILED', `The login was not finished in ${formatDuration(loginTimeoutMs)}.`, {
    reason: 'expired',
    advice: 'Begin the login again.',
  });
}

/**
 * Returns the key of the pending login with this `state`, or without one the key of the user's last try. The name and
 * server are part of it, so another user's callback finds nothing, and cannot use this one up.
 */
async function pendingKey({ storedLogin }: TokenManager, ...state: [string] | []): Promise<string> {
  const { name, id } = await storedLogin.identity();
  return reservedKey('pending', name, id, ...state);
}
