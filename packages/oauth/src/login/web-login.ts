import { assertConfig } from '../config/check-options.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import {
  beginCode,
  callbackParams,
  codeEndpoint,
  finishCode,
  type PendingCode,
  unknownCallback,
} from '../grants/code.ts';
import { createPendingLogin, refuseMovedCredentials, withScopes } from '../grants/exchange.ts';
import { discover } from '../protocol/discovery.ts';
import { configuredClient } from '../protocol/registration.ts';
import { parseScope, union } from '../protocol/scope.ts';
import { ENTRY_VERSION } from '../store/entry.ts';
import { reservedKey } from '../store/keys.ts';
import { forgetSharedClient, sharedClient } from '../tokens/shared-client.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** Options of `beginLogin`. */
export interface BeginLoginOptions {
  /** Any JSON value to get back from `completeLogin`, such as the page to return to. It stays in the store. */
  data?: unknown;
  /** Scopes to ask for beside the usual ones, such as the `scopes` of a `LOGIN_REQUIRED` error. */
  scope?: string | readonly string[];
}

type StoredPending = PendingCode & { version: number; expires_at: number; data: unknown };

/** The first half of a web login. All that the second half needs goes into the store. */
export async function beginWebLogin(
  config: ProviderConfig,
  tokens: TokenManager,
  options: BeginLoginOptions,
): Promise<string> {
  const { redirectUri, grant, loginTimeoutMs: ttlMs } = config;
  const { data, scope } = options;
  assertConfig(
    redirectUri && grant.handlerMethod === 'authorize',
    'beginLogin() needs the default "grant", and "redirectUri" set to the URL of your callback route.',
  );
  const { storedLogin, closing } = tokens;
  const scopes = union(config.scopes, parseScope(scope));
  const found = withScopes(config, await discover(config, undefined, closing), scopes);
  refuseMovedCredentials(config, found, await storedLogin.peek());
  codeEndpoint(found);
  const client =
    configuredClient(config, found.server) ??
    (await sharedClient(config, storedLogin.store, found, redirectUri, closing));
  const { url, pending } = await beginCode(config, found, await createPendingLogin(found, client), redirectUri);
  const stored: StoredPending = { version: ENTRY_VERSION, expires_at: (Date.now() + ttlMs) / 1000, ...pending, data };
  await storedLogin.store.write(await pendingKey(tokens, pending.state), { ...stored }, { ttlMs });
  return url;
}

/** The second half, on any replica. It gives the `data` that the first was given. */
export async function completeWebLogin(
  config: ProviderConfig,
  tokens: TokenManager,
  callbackUrl: string | URL,
): Promise<unknown> {
  const isUrl = typeof callbackUrl === 'string' || URL.canParse(callbackUrl);
  assertConfig(isUrl, 'completeLogin() takes the URL that the browser came back to, such as request.url.');
  const { store } = tokens.storedLogin;
  const params = callbackParams(callbackUrl);
  const key = await pendingKey(tokens, params.get('state'));
  let data: unknown;
  // Only this login's callbacks have this key, so this login's lock is enough to make each of them work once.
  await tokens.establish(async () => {
    const pending = (await store.read(key)) as StoredPending | undefined;
    if (pending) await store.delete(key);
    if (!pending || pending.expires_at * 1000 <= Date.now()) throw unknownCallback();
    data = pending.data;
    return finishCode(config, pending, params, () => forgetSharedClient(store, pending.draft, tokens.closing));
  });
  return data;
}

/** The name and server are part of the key, so another user's callback finds nothing, and spoils nothing. */
async function pendingKey({ storedLogin }: TokenManager, state: string | null): Promise<string> {
  const { name, id } = await storedLogin.identity();
  return reservedKey('pending', name, id, state);
}
