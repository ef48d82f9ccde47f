import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HopwiseError } from '@hopwise/core';
import { isLoopback } from '../protocol/address.ts';
import { errorCode } from '../protocol/http.ts';

/** The redirect URI to send, and the server that it leads to. There is none if it leads to another machine. */
export interface Listener {
  redirectUri: string;
  server?: Server;
}

/**
 * Listens on loopback for one login: https://www.rfc-editor.org/rfc/rfc8252#section-7.3
 * @throws `LOGIN_FAILED` if a port that was asked for cannot be had.
 */
export async function listen(redirectUri: string | undefined, port: number | undefined): Promise<Listener> {
  const written = redirectUri ?? 'http://127.0.0.1:0/callback';
  const uri = new URL(written);
  const isLocal = uri.protocol === 'http:' && isLoopback(uri);
  if (!isLocal && !port) return { redirectUri: written };

  const host = /^(?:127\.[\d.]+$|\[::1\]$)/.test(uri.hostname) ? uri.hostname.replace(/[[\]]/g, '') : '127.0.0.1';
  const server = await bind(host, port || Number(uri.port || 80));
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
    throw new HopwiseError('LOGIN_FAILED', `Cannot listen for the login callback on ${host} port ${port}: ${reason}.`, {
      advice: 'Free that port, or choose another.',
    });
  }
}
