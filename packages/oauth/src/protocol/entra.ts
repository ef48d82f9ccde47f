// Where Microsoft Entra departs from the standards.
import type { ErrorReply } from './error-reply.ts';

/**
 * Tells whether an authorization or token endpoint is Entra's. It goes by the path, since Entra has many hosts: one for
 * each national cloud, and for External ID one for each tenant, or the tenant's own domain.
 */
export function isEntraEndpoint(url: string): boolean {
  const { hostname, pathname } = new URL(url);
  return (
    /\/oauth2\/v2\.0\/(authorize|token)$/.test(pathname) ||
    /^login\.((partner\.)?microsoftonline|chinacloudapi)\.\w+$|\.ciamlogin\.com$/.test(hostname)
  );
}

/** Gives Entra's own error code, such as `AADSTS90009`, with which its description begins. */
export function entraCode({ serverText }: ErrorReply): string | undefined {
  return serverText?.match(/^AADSTS\d+/)?.[0];
}
