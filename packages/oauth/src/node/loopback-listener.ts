import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { finished } from 'node:stream/promises';
import { HopwiseError } from '@hopwise/core';
import { isLoopback } from '@hopwise/core/internal/http';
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

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  // The page's own URL holds the code.
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  connection: 'close',
};

const STYLE = `
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  body { display: grid; place-items: center; min-height: 90vh; margin: 0 }
  main { max-width: 30rem; padding: 1.5rem; text-align: center; overflow-wrap: anywhere }
  span { display: inline-grid; place-items: center; width: 3rem; height: 3rem; border-radius: 50% }
  span { font-size: 1.5rem; font-weight: 700; color: #fff; background: #c62828 }
  .ok { background: #1b7f3b }
  h1 { margin: 1rem 0 .25rem; font-size: 1.5rem }
  p { margin: 0; opacity: .8 }`;

/** Answers the browser with a page of one heading and one paragraph, and waits until it is sent. It never rejects. */
export async function sendPage(response: ServerResponse, status: number, title: string, text: string): Promise<void> {
  response.writeHead(status, HEADERS).end(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<main>
${status === 200 ? '<span class="ok" aria-hidden="true">✓</span>' : '<span aria-hidden="true">!</span>'}
<h1>${escapeHtml(title)}</h1>
<p>${escapeHtml(text)}</p>
</main>
`);
  await finished(response).catch(() => {});
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
