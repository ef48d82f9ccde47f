import type { LoginStatus, ServerInfo } from '@hopwise/mcp-client';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Such as "expires in 59 minutes". */
export function describeExpiry({ expiresAt, loggedIn }: LoginStatus): string {
  if (!expiresAt) return loggedIn ? 'no known expiry' : 'not logged in';
  const seconds = (expiresAt.getTime() - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ['second', 1];
  const when = new Intl.RelativeTimeFormat('en').format(Math.trunc(seconds / size), unit);
  return `${seconds > 0 ? 'expires' : 'expired'} ${when}`;
}

/** Such as "2025-11-25 over streamable-http". */
export function describeProtocol({ protocol, protocolVersion }: ServerInfo, isLocal: boolean): string {
  const transport = isLocal ? 'stdio' : protocol === 'sse' ? 'sse' : 'streamable-http';
  return `${protocolVersion} over ${transport}`;
}
