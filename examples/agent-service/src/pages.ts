// The `html` tag escapes every value, so text from a server or a user stays text.
import { html } from 'hono/html';
import type { Chat } from './chat.ts';
import { questionFields } from './question.ts';

export type Html = ReturnType<typeof html>;
export type Connection = 'Connected' | 'Not connected' | 'Key not accepted' | 'Not available now';

export function signInPage(): Html {
  return page(
    'Agent service',
    html`
    <form method="post" action="/sign-in" class="row">
      <input name="name" aria-label="Name" placeholder="Any name" required autofocus>
      <button>Sign in</button>
    </form>`,
  );
}

export function errorPage(): Html {
  return page('Agent service', html`<p role="alert">Something went wrong. Try again.</p><a href="/">Back</a>`);
}

export function homePage(userId: string, parts: Html): Html {
  return page(
    'Agent service',
    html`
    <form method="post" action="/sign-out" class="row"><span>Signed in as ${userId}</span><button>Sign out</button></form>
    ${parts}
    <details>
      <summary>Delete my account</summary>
      <form method="post" action="/delete-user" class="row">
        <span>This ends your connections, and removes your key and your chat.</span><button>Delete</button>
      </form>
    </details>
    <script>
      function showNext() {
        const next = document.getElementById('next');
        next.scrollIntoView({ block: 'nearest' });
        if (document.activeElement === document.body) next.querySelector('input:not([type=hidden])')?.focus();
      }
      showNext();
      // A part that has not changed stays, with whatever is being typed in it.
      new EventSource('/events').onmessage = ({ data }) => {
        for (const part of [...new DOMParser().parseFromString(data, 'text/html').body.children]) {
          const shown = document.getElementById(part.id);
          if (shown.isEqualNode(part)) continue;
          shown.replaceWith(part);
          if (part.id === 'next') showNext();
        }
      };
    </script>`,
  );
}

/** The parts of the home page that change while it is open. */
export function liveParts(notes: Connection, reports: Connection, chat: Chat): Html {
  const connect = html`<form method="post" action="/connect"><button>Connect</button></form>`;
  const keyForm = html`
    <form method="post" action="/key" class="row wide">
      <input name="key" aria-label="Reports key" placeholder="Your key, such as key-1" required autocomplete="off">
      <button>Save key</button>
    </form>`;
  return html`
    ${connectionRow('notes', notes, connect)}
    ${connectionRow('reports', reports, keyForm)}
    <section id="lines" aria-live="polite">
      <h2>Chat</h2>
      ${chat.lines.map(({ from, text }) => html`<p class="message ${from}">${text}</p>`)}
    </section>
    <form id="next" method="post" action="/chat" data-state="${chat.state.is}">
      <input type="hidden" name="step" value="${chat.step}">
      ${nextStep(chat)}
    </form>`;
}

export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function connectionRow(server: string, connection: Connection, connect: Html): Html {
  const disconnect = html`<form method="post" action="/disconnect"><button name="server" value="${server}">Disconnect</button></form>`;
  const isSetUp = connection === 'Connected' || connection === 'Not available now';
  return html`
    <div id="${server}" class="row connection">
      <span><b>${titleOf(server)}</b><br>${connection}</span>
      ${isSetUp ? disconnect : connect}
    </div>`;
}

function nextStep({ state }: Chat): Html {
  switch (state.is) {
    case 'idle':
      return html`<div class="row">
        <input name="text" aria-label="Message" placeholder="Say: help" required autocomplete="off">
        <button>Send</button></div>`;
    case 'working': {
      const { progress, total, message = 'Working…' } = state.progress ?? {};
      const amount = total ? html`value="${progress}" max="${total}"` : '';
      return html`<label class="message">${message} <progress ${amount}></progress></label>`;
    }
    case 'approval': {
      const calls = state.calls.map(({ title, input }) => {
        const values = Object.entries(Object(input)).map(
          ([name, value]) => html`<br>${name}: ${JSON.stringify(value)}`,
        );
        return html`<p>Allow this? <b>${title}</b>${values}</p>`;
      });
      return card(calls, html`<button name="choice" value="yes">Allow</button><button>Deny</button>`);
    }
    case 'login':
      return card(
        html`<p>Connect ${titleOf(state.server)}, and I will go on.</p>`,
        html`<button formaction="/connect">Connect and go on</button><button>Not now</button>`,
      );
    case 'question':
      return card(
        html`<p>${state.question.message}</p>${questionFields(state.question)}`,
        html`<button name="choice" value="yes">Answer</button><button formnovalidate>Skip</button>`,
      );
  }
}

function card(body: Html | Html[], buttons: Html): Html {
  return html`<div class="card">${body}<div class="row">${buttons}</div></div>`;
}

export function page(title: string, body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width">
    <title>${title}</title>
    <link rel="icon" href="data:,">
    <style>
      body { max-width: 40rem; margin: 1rem auto; padding: 0 1rem; font: 1rem/1.4 system-ui, sans-serif; overflow-wrap: anywhere }
      h1 { font-size: 1.5rem }
      h2 { font-size: 1.2rem }
      input, select, button { box-sizing: border-box; min-width: 0; padding: .5rem .8rem; font: inherit }
      button { flex: none }
      label { display: block; margin-bottom: .75rem }
      label > :is(input:not([type=checkbox]), select, progress) { display: block; width: 100% }
      details { margin-top: 2.5rem; color: #555 }
      #next { scroll-margin: 1rem }
      .row { display: flex; gap: .5rem; align-items: center; margin: .5rem 0 }
      .row > :is(input, span) { flex: 1 }
      .connection { flex-wrap: wrap; padding-top: .5rem; border-top: 1px solid #ddd }
      .wide { width: 100%; margin: 0 }
      .message, .card { margin: 0 0 .75rem; padding: .5rem .8rem; border-radius: .5rem; background: #f1f1f1 }
      p.message { white-space: pre-wrap }
      .user { margin-left: 15%; background: #dcebff }
      .service, .card { background: #fff3cd }
      .card p { margin: .25rem 0 .5rem }
    </style>
    <script>
      // The page can change between the two clicks of a double click, and the second would hit another button.
      addEventListener('click', (event) => event.detail > 1 && event.target.closest('button') && event.preventDefault());
    </script>
    <h1>${title}</h1>
    ${body}
    </html>`;
}
