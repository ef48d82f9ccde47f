// The `html` tag escapes every value, so text from a server or a user stays text.
import { findHopwiseError, type PoolTools, type ServerStatus } from '@hopwise/mcp-client';
import { html } from 'hono/html';
import type { Conversation, WaitingCall } from './agent.ts';

export type Html = ReturnType<typeof html>;

export function signInPage(): Html {
  return page(html`
    <form method="post" action="/sign-in">
      <input name="name" aria-label="Name" placeholder="Any name" required autofocus>
      <button>Sign in</button>
    </form>`);
}

export function errorPage(problem: string): Html {
  return page(html`<p role="alert">${problem}</p><a href="/">Back</a>`);
}

export function homePage(userId: string, servers: ServerStatus[], listed: PoolTools, chat: Conversation): Html {
  const messages = chat.messages.filter(({ role }) => role !== 'tool');
  return page(html`
    <p>Signed in as ${userId}</p>
    <h2>Connections</h2>
    <table>${servers.map((status) => connectionRow(status, listed))}</table>
    <h2>Chat</h2>
    ${messages.map(({ role, text }) => html`<p class="message ${role}">${text}</p>`)}
    ${chat.waiting?.waitsFor === 'approval' && approvalForm(chat.waiting)}
    <form method="post" action="/chat">
      <input name="text" aria-label="Message" placeholder="Say: help" required autofocus autocomplete="off">
      <button>Send</button>
    </form>`);
}

function connectionRow({ server, login }: ServerStatus, { tools, problems }: PoolTools): Html {
  const problem = problems.find((entry) => entry.server === server);
  const error = findHopwiseError(problem?.error);
  const isLoggedOut = error?.code === 'LOGIN_REQUIRED';
  const names = tools.filter((tool) => tool.server === server).map(({ tool }) => tool.name);
  const state = isLoggedOut ? 'Not connected' : (error?.problem ?? 'Not available');
  const [action, label] = login?.loggedIn && !isLoggedOut ? ['/disconnect', 'Disconnect'] : ['/connect', 'Connect'];
  return html`
    <tr>
      <th>${server}</th>
      <td>${problem ? state : names.join(', ')}</td>
      <td>${login && html`<form method="post" action="${action}"><button name="server" value="${server}">${label}</button></form>`}</td>
    </tr>`;
}

function approvalForm({ id, name, args }: WaitingCall): Html {
  return html`
    <form method="post" action="/decide" class="message approval">
      <span>Run <b>${name}</b> with <code>${JSON.stringify(args)}</code>?</span>
      <input type="hidden" name="id" value="${id}">
      <button name="decision" value="approve">Allow</button>
      <button name="decision" value="deny">Deny</button>
    </form>`;
}

function page(body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width">
    <title>Agent service</title>
    <style>
      body { max-width: 40rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif }
      table { width: 100%; border-collapse: collapse }
      th, td { padding: .5rem 1rem .5rem 0; border-top: 1px solid #ddd; text-align: left }
      td:last-child { width: 0; padding-right: 0 }
      form { display: flex; gap: .5rem; align-items: center; margin: 0 }
      input, span { flex: 1 }
      input, button { padding: .3rem .8rem; font: inherit }
      .message { margin: 0 0 .75rem; padding: .5rem .8rem; border-radius: .5rem; background: #f1f1f1; white-space: pre-wrap }
      .user { margin-left: 20%; background: #dcebff }
      .approval { background: #fff3cd; white-space: normal }
    </style>
    <h1>Agent service</h1>
    ${body}
    </html>`;
}
