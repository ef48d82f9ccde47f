import type { ProviderConfig } from '../config/provider-config.ts';
import { entraCode } from '../protocol/entra.ts';
import type { Advice, ErrorReply } from '../protocol/error-reply.ts';
import { OFFLINE_ACCESS, parseScope } from '../protocol/scope.ts';
import type { Entry } from '../store/entry.ts';

/** Gives the next step that an error code points to, for this client and these options, if it points to one. */
export function adviceFor(config: ProviderConfig, login: Entry, error: ErrorReply): Advice | undefined {
  const isEntraResourceError = /^AADSTS(901002|9010010)$/.test(entraCode(error) ?? '');
  switch (isEntraResourceError ? 'invalid_target' : error.code) {
    case 'invalid_target':
      return { option: 'resource', advice: 'Set "resource" to what it expects, or to false to send none.' };
    case 'invalid_scope':
      return scopeAdvice(config, login);
    case 'invalid_client':
    case 'unauthorized_client':
      return clientAdvice(config, login);
    default:
      return undefined;
  }
}

function scopeAdvice(config: ProviderConfig, login: Entry): Advice {
  const isOurAddition =
    parseScope(login.requested_scope).includes(OFFLINE_ACCESS) && !config.scopes.includes(OFFLINE_ACCESS);
  if (!isOurAddition) {
    return { option: 'scope', advice: 'Set "scope" to scopes that this client may have.' };
  }
  return {
    option: 'offlineAccess',
    advice: 'The next try leaves out the scope offline_access. To leave it out always, set "offlineAccess" to false.',
  };
}

function clientAdvice({ clientId, clientSecret }: ProviderConfig, login: Entry): Advice {
  if (!clientId || clientId !== login.client_id) {
    return { advice: "It does not accept this client. Log in again, and if that fails too, tell the server's owner." };
  }
  const advice = 'Check "clientId", its secret or key, and the grants that the client is allowed.';
  if (!clientSecret || login.token_endpoint_auth_method === 'client_secret_post') return { option: 'clientId', advice };
  const inForm = "clientMetadata: { token_endpoint_auth_method: 'client_secret_post' }";
  return { option: 'clientId', advice: `${advice} If the server reads only the form, add ${inForm}.` };
}
