import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HopwiseError } from '@hopwise/core';
import type { CodeFlow } from '../config/login-handler.ts';
import { isLoopback } from '../protocol/address.ts';
import { errorCode } from '../protocol/http.ts';

/** The redirect URI to send, and the server that it leads to. There is none if it leads to another machine. */
export interface Listener {
  redirectUri: string;
  server?: Server;
}

/**
 * Listens on loopback for one login. Where any port will do, it prefers the last one, which a client is registered for.
 * @throws `LOGIN_FAILED` if a port that was asked for cannot be had.
 */
export async function listen({ redirectUri, lastRedirectUri }: CodeFlow, port: number | undefined): Promise<Listener> {
  const written = redirectUri ?? 'http://127.0.0.1:0/callback';
  const uri = new URL(written);
  const isLocal = uri.protocol === 'http:' && isLoopback(uri);
  if (!isLocal && !port) return { redirectUri: written };

  const host = /^(?:127\.[\d.]+$|\[::1\]$)/.test(uri.hostname) ? uri.hostname.replace(/[[\]]/g, '') : '127.0.0.1';
  const fixedPort = port || Number(uri.port || 80);
  const lastPort = Number(lastRedirectUri && new URL(lastRedirectUri).port) || 0;
  const server = fixedPort ? await bind(host, fixedPort) : await bind(host, lastPort).catch(() => bind(host, 0));
  const bound = (server.address() as AddressInfo).port;
  return { server, redirectUri: uri.port === '0' ? written.replace(/:0(?=[/?]|$)/, `:${bound}`) : written };
}

async function bind(host: string, port: number): Promise<Server> {
  // Loaded late: most programs that import this entry want only the file store.
  const server = (await import('node:http')).createServer();
  try {
    await once(server.listen(port, host), 'listening');
    return server;
  } catch (error) {
    const code = errorCode(error);
    const reason = code === 'EADDRINUSE' ? 'it is in use, perhaps by another login' : code;
    throw new HopwiseError(
      'LOGIN_FAILED',
      `Cannot listen for the login callback on ${host} port ${port}: ${reason}. Free that port, or choose another.`,
    );
  }
}
