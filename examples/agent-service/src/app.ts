import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import { secureHeaders } from 'hono/secure-headers';
import { streamSSE } from 'hono/streaming';
import { Chat } from './chat.ts';
import { sessions, type User, users } from './database.ts';
import { findHopwiseError, type Pool } from './mcp.ts';
import { type Connection, errorPage, type Html, homePage, liveParts, signInPage, titleOf } from './pages.ts';
import { readAnswer } from './question.ts';

type Env = { Variables: { user: User; form: Record<string, string | undefined> } };

/** @param stopping Ends each page's stream of updates, once its turn is over. */
export function createApp(pool: Pool, stopping: AbortSignal): Hono<Env> {
  const app = new Hono<Env>().use(csrf(), secureHeaders());
  // Each open page listens to it.
  setMaxListeners(Infinity, stopping);

  async function render({ id, chat, reportsKey }: User): Promise<Html> {
    const { problems } = await pool.user(id).tools();
    function connectionTo(name: string): Connection {
      const problem = problems.find(({ server }) => server === name);
      if (!problem) return 'Connected';
      const { code, status } = findHopwiseError(problem.error) ?? {};
      if (code === 'LOGIN_REQUIRED') return 'Not connected';
      return code === 'HEADER_INVALID' || status === 401 ? 'Key not accepted' : 'Not available now';
    }
    return liveParts(connectionTo('notes'), reportsKey ? connectionTo('reports') : 'Not connected', chat);
  }

  app.use(async (c, next) => {
    const fields = Object.entries(await c.req.parseBody());
    c.set(
      'form',
      Object.fromEntries(fields.map(([name, value]) => [name, typeof value === 'string' ? value.trim() : ''])),
    );
    c.header('cache-control', 'no-store');
    return next();
  });

  // This stands in for your own sign-in, and asks for no password.
  app.post('/sign-in', (c) => {
    const id = c.var.form.name;
    if (!id) return goHome(c);
    const user = users.get(id) ?? { id, chat: new Chat(pool.user(id)) };
    const session = randomUUID();
    users.set(id, user);
    sessions.set(session, user);
    setCookie(c, 'session', session, { httpOnly: true, sameSite: 'Lax' });
    return goHome(c);
  });

  // The user always comes from the session, so a callback that someone else began is rejected.
  app.use(async (c, next) => {
    const user = sessions.get(sessionOf(c));
    if (!user) return c.req.path === '/' ? c.html(signInPage()) : goHome(c);
    c.set('user', user);
    return next();
  });

  app.get('/', async (c) => c.html(homePage(c.var.user.id, await render(c.var.user))));

  app.get('/events', (c) =>
    streamSSE(c, async (stream) => {
      const { user } = c.var;
      const closed = new AbortController();
      stream.onAbort(() => closed.abort());
      const wake = (): boolean => user.chat.changes.emit('change');
      stopping.addEventListener('abort', wake, { signal: closed.signal });
      while (!closed.signal.aborted && sessions.has(sessionOf(c))) {
        const changed = once(user.chat.changes, 'change', { signal: closed.signal }).catch(() => {});
        const isLast = stopping.aborted && !['working', 'question'].includes(user.chat.state.is);
        await stream.writeSSE({ data: String(await render(user)) });
        if (isLast) break;
        await changed;
      }
      closed.abort();
    }),
  );

  app.post('/chat', (c) => {
    const { user, form } = c.var;
    const { chat } = user;
    if (form.step !== chat.step) return goHome(c);
    if (chat.state.is === 'idle' && form.text) chat.send(form.text);
    else if (chat.state.is === 'approval') chat.decide(form.choice === 'yes');
    else if (chat.state.is === 'question') chat.state.answer(readAnswer(chat.state.question, form));
    else if (chat.state.is === 'login') chat.giveUp(notDone(chat.state.server));
    return goHome(c);
  });

  app.post('/connect', async (c) => {
    const { id, chat } = c.var.user;
    const scope = chat.state.is === 'login' ? chat.state.scopes : undefined;
    return c.redirect((await pool.user(id).beginLogin('notes', { scope })).url, 303);
  });

  app.get('/callback', async (c) => {
    const { id, chat } = c.var.user;
    try {
      await pool.user(id).completeLogin(c.req.url);
      if (chat.state.is === 'login') chat.resume();
    } catch (error) {
      const failure = findHopwiseError(error, 'LOGIN_FAILED');
      if (!failure) throw error;
      if (failure.reason !== 'denied') chat.notify('That link is used, too old or not yours, so it connected nothing.');
      else if (chat.state.is === 'login') chat.giveUp(notDone(chat.state.server));
      else chat.notify('You did not allow access, so Notes is not connected.');
    }
    return goHome(c);
  });

  app.post('/key', (c) => {
    c.var.user.reportsKey = c.var.form.key;
    return goHome(c);
  });

  app.post('/disconnect', async (c) => {
    const { user, form } = c.var;
    if (form.server === 'reports') user.reportsKey = undefined;
    await pool.user(user.id).logout(form.server ?? '');
    return goHome(c);
  });

  // The connections stay, for the next sign-in.
  app.post('/sign-out', (c) => {
    sessions.delete(sessionOf(c));
    deleteCookie(c, 'session');
    return goHome(c);
  });

  app.post('/delete-user', async (c) => {
    const { user } = c.var;
    await user.chat.delete();
    // If this fails, the user is still there to try again.
    await pool
      .user(user.id)
      .logout()
      .catch((error: unknown) => {
        user.chat = new Chat(pool.user(user.id));
        throw error;
      });
    users.delete(user.id);
    for (const [session, owner] of sessions) if (owner === user) sessions.delete(session);
    return goHome(c);
  });

  return app.onError((error, c) => {
    if ('getResponse' in error) return error.getResponse();
    console.error(error);
    return c.html(errorPage(), 500);
  });
}

function notDone(server: string): string {
  return `${titleOf(server)} is not connected, so I stopped where I needed it.`;
}

function sessionOf(c: Context): string {
  return getCookie(c, 'session') ?? '';
}

function goHome(c: Context): Response {
  return c.redirect('/', 303);
}
