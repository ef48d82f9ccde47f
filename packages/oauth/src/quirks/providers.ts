// Where real authorization servers depart from the standards. Put such knowledge here, and not along the flows.
import { isRecord, parseJson } from '@hopwise/core/internal';

type Fields = Record<string, unknown>;

/** How a new client asks to authenticate, best first. The Python MCP SDK lists Basic, yet reads only the form. */
export const REGISTERED_METHODS: readonly string[] = ['none', 'client_secret_post', 'client_secret_basic'];

/** For a server that rejects every access token. */
export const ID_TOKEN_ADVICE =
  "If it takes the ID token, as Google IAP and some Cognito setups do, set bearer: 'id_token'.";

/** Goes by the content, since its stated type is often wrong. GitHub answers with a form unless it is told not to. */
export function parseReplyBody(content: string): Fields {
  if (/^\w+=/.test(content)) return Object.fromEntries(new URLSearchParams(content.trimEnd()));
  const json = parseJson(content);
  return isRecord(json) ? json : {};
}

/** Returns the fields of a token reply in their standard form. */
export function standardTokenFields(body: Fields): Fields {
  // Slack nests a user's token.
  const fields = !body.access_token && isRecord(body.authed_user) ? body.authed_user : body;
  // GitHub and Slack put commas between scopes.
  return typeof fields.scope === 'string' ? { ...fields, scope: fields.scope.replaceAll(',', ' ') } : fields;
}

/** The fields that can hold an error's code, best first. The second is Supabase's. */
export const ERROR_CODE_FIELDS: readonly string[] = ['error', 'error_code'];

/** The fields that can hold the page of a device login, best first. The last is Google's. */
export const VERIFICATION_PAGE_FIELDS: readonly string[] = [
  'verification_uri_complete',
  'verification_uri',
  'verification_url',
];

/** Entra and Cognito do PKCE and do not say so, so a server that lists no methods is tried all the same. */
export function maySupportPkce(methods: string[] | undefined): boolean {
  return methods?.includes('S256') ?? true;
}

/** The Python MCP SDK's revocation requires a `client_secret` field even of a public client, and takes an empty one. */
export function lacksSecretField({ error, error_description }: Fields): boolean {
  return error === 'invalid_request' && String(error_description).includes('client_secret');
}

/** OpenID Connect ignores `offline_access` without a prompt. Entra needs none, and blocks it in some tenants. */
export function needsPromptForOfflineAccess(authorizationEndpoint: string): boolean {
  return !isEntraEndpoint(authorizationEndpoint);
}

/** Some servers allow no `scope` in a refresh, but Entra can need one. */
export function needsScopeInRefresh(tokenEndpoint: string): boolean {
  return isEntraEndpoint(tokenEndpoint);
}

/** Behind a facade, Entra shows that need only by this error, which spends no token. */
export function asksForScopeInRefresh(serverText: string = ''): boolean {
  return /^AADSTS90009\b/.test(serverText);
}

/** Entra and Cognito refuse a `resource` in words of their own, and not always as `invalid_target`. */
export function refusesResource(serverText: string = ''): boolean {
  return /^AADSTS(901002|9010010)\b|\bresource-binding\b/.test(serverText);
}

/**
 * Tells whether a scope can be why a login was refused. Servers have no one code for that: Keycloak's is `not_allowed`,
 * and Okta's is the `access_denied` that otherwise means the user's own no.
 */
export function mayBeAboutScope(code: string | undefined, serverText: string = ''): boolean {
  if (code === 'access_denied') return serverText.startsWith('Policy evaluation failed');
  // The user's own no, as Entra's device grant says it.
  if (code === 'authorization_declined') return false;
  return !/^(invalid_(client|grant|target)|expired_token|server_error|temporarily_unavailable)$/.test(code ?? '');
}

/**
 * It goes by the path, since Entra has many hosts: one for each national cloud, and for External ID one for each
 * tenant, or the tenant's own domain.
 */
function isEntraEndpoint(url: string): boolean {
  const { hostname, pathname } = new URL(url);
  return (
    /\/oauth2\/v2\.0\/(authorize|token)$/.test(pathname) ||
    /^login\.((partner\.)?microsoftonline|chinacloudapi)\.\w+$|\.ciamlogin\.com$/.test(hostname)
  );
}

// The error codes with which real providers refuse a refresh, by what they show about the login.

/** The standard's code for a dead grant, and providers' own codes about the refresh token or the user. */
export const GRANT_ENDED: RegExp = new RegExp(
  '^(invalid_grant|(invalid|bad|expired)_refresh_token|refresh_token_(not_found|already_used|expired|revoked|reused)|' +
    '(user|account)_(banned|blocked|deleted|disabled|inactive|not_found)|mfa_required)$',
);
/** These mean the same, except in a 401: a gateway in front of the token endpoint uses them for its own credential. */
export const TOKEN_ENDED: RegExp =
  /^(invalid_(token|credentials)|token_(expired|revoked)|session_(expired|not_found)|(interaction|login|consent)_required)$/;
/** The Python SDK answers `unauthorized_client` for a client that it does not know. */
export const CLIENT_REJECTED: RegExp = /^(invalid|unauthorized)_client$/;
/** Where these do not prove that the login is over, it is still the likeliest cause, and waiting will not help. */
export const PROBABLY_ENDED: RegExp = /^(unauthorized_client|invalid_credentials)$/;
