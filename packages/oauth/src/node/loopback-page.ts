import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { findHopwiseError } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';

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

/** The advice is left to the program, which can put it in terms of its own settings. */
export function failurePage(serverUrl: string, thrown: unknown): [title: string, text: string] {
  const error = findHopwiseError(thrown);
  if (error?.option === 'offlineAccess') {
    return ['One more step', `${serverUrl} refused a login with offline access. The program opens one without it.`];
  }
  const reason = error ? amendError(error, { advice: undefined }).message : '';
  return ['Login failed', `The login to ${serverUrl} failed. ${reason} Go back to the program for the next step.`];
}
