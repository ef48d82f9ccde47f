import type { ErrorCode } from '@hopwise/mcp-client';

// Each scenario has the fewest checks that it must pass, since the suite counts a run with no checks as a pass.
const AUTH = {
  'auth/metadata-default': 18,
  'auth/metadata-var1': 18,
  'auth/metadata-var2': 18,
  'auth/metadata-var3': 18,
  'auth/basic-cimd': 12,
  'auth/pre-registration': 12,
  'auth/scope-from-www-authenticate': 14,
  'auth/scope-from-scopes-supported': 14,
  'auth/scope-omitted-when-undefined': 14,
  'auth/scope-step-up': 23,
  'auth/scope-retry-limit': 26,
  'auth/token-endpoint-auth-basic': 19,
  'auth/token-endpoint-auth-post': 19,
  'auth/token-endpoint-auth-none': 19,
};
const NEWER_AUTH = {
  'auth/resource-mismatch': 2,
  'auth/offline-access-scope': 12,
  'auth/offline-access-not-supported': 14,
  'auth/authorization-server-migration': 24,
  'auth/iss-supported': 14,
  'auth/iss-not-advertised': 14,
  'auth/iss-supported-missing': 7,
  'auth/iss-wrong-issuer': 7,
  'auth/iss-unexpected': 7,
  'auth/iss-normalized': 7,
  'auth/metadata-issuer-mismatch': 3,
};
const NEWER_WIRE = {
  'request-metadata': 6,
  'sep-2322-client-request-state': 5,
  'http-standard-headers': 9,
  'http-custom-headers': 18,
  'http-invalid-tool-headers': 12,
  'json-schema-ref-no-deref': 1,
};
const OLDER_WIRE = {
  initialize: 1,
  'elicitation-sep1034-client-defaults': 5,
  'sse-retry': 3,
};
const BACKCOMPAT = {
  'auth/2025-03-26-oauth-metadata-backcompat': 12,
  'auth/2025-03-26-oauth-endpoint-fallback': 7,
};
const EXTENSIONS = {
  'auth/client-credentials-jwt': 8,
  'auth/client-credentials-basic': 8,
  'auth/enterprise-managed-authorization': 9,
  'auth/dpop': 12,
  'auth/dpop-nonce': 14,
  'auth/wif-jwt-bearer': 8,
};

const SKILLS = {
  'sep-2640-client-no-prefetch': 1,
  'sep-2640-client-verify-digest': 1,
  'sep-2640-client-verify-size': 1,
  'sep-2640-client-verify-frontmatter': 1,
};

export interface ScenarioSet {
  title: string;
  /** Default: each scenario's own. */
  version?: string;
  leastChecks: Record<string, number>;
}

export const SETS: ScenarioSet[] = [
  { title: 'Required by 2025-11-25', version: '2025-11-25', leastChecks: { tools_call: 2, ...OLDER_WIRE, ...AUTH } },
  {
    title: 'Required by 2026-07-28',
    version: '2026-07-28',
    leastChecks: { tools_call: 2, ...NEWER_WIRE, ...AUTH, ...NEWER_AUTH },
  },
  { title: 'Newer auth on the 2025-11-25 wire', version: '2025-11-25', leastChecks: NEWER_AUTH },
  { title: 'Backward compatibility', leastChecks: BACKCOMPAT },
  { title: 'Extensions', leastChecks: EXTENSIONS },
  { title: 'Skills', leastChecks: SKILLS },
  { title: 'Not scored', leastChecks: { 'json-schema-2020-12-preservation': 9 } },
];

/** The scenarios in which a client must give up, and the error that ours must give up with. */
export const REFUSALS: Record<string, ErrorCode> = {
  'auth/scope-retry-limit': 'LOGIN_REQUIRED',
  'auth/resource-mismatch': 'LOGIN_FAILED',
  'auth/iss-supported-missing': 'LOGIN_FAILED',
  'auth/iss-wrong-issuer': 'LOGIN_FAILED',
  'auth/iss-unexpected': 'LOGIN_FAILED',
  'auth/iss-normalized': 'LOGIN_FAILED',
  'auth/metadata-issuer-mismatch': 'LOGIN_FAILED',
  'sep-2640-client-verify-digest': 'PROTOCOL_ERROR',
  'sep-2640-client-verify-size': 'PROTOCOL_ERROR',
  'sep-2640-client-verify-frontmatter': 'PROTOCOL_ERROR',
};
