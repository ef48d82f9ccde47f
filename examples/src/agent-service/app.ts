import { randomUUID } from 'node:crypto';
import { findHopwiseError, type McpPool, type PoolUser } from '@hopwise/mcp-client';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import { secureHeaders } from 'hono/secure-headers';
import { type Conversation, runAgent, type WaitingCall } from './agent.ts';
import { errorPage, homePage, signInPage } from './pages.ts';

type Session = Conversation & { userId: string };
type Env = { Variables: { session: Session; user: PoolUser } };

export function createApp(pool: McpPool): Hono<Env> {
  // This stands in for your own sign-in and sessions, and asks for no password. Replicas would need to share them.
  const sessions = new Map<string, Session>();
  const app = new Hono<Env>().use(csrf(), secureHeaders());

  app.post('/sign-in', async (c) => {
    const id = randomUUID();
    sessions.set(id, { userId: await field(c, 'name'), messages: [] });
    setCookie(c, 'session', id, { httpOnly: true, sameSite: 'Lax' });
    return goHome(c);
  });

  // The user always comes from the session, so a callback that someone else began is rejected.
  app.use(async (c, next) => {
    const session = sessions.get(getCookie(c, 'session') ?? '');
    if (!session?.userId) return c.html(signInPage());
    c.set('session', session);
    c.set('user', pool.user(session.userId));
    return next();
  });

  app.get('/', async (c) => {
    const { session, user } = c.var;
    const [servers, listed] = await Promise.all([user.status(), user.tools()]);
    return c.html(homePage(session.userId, servers, listed, session));
  });

  app.post('/connect', async (c) => c.redirect((await c.var.user.beginLogin(await field(c, 'server'))).url, 303));

  app.post('/disconnect', async (c) => {
    await c.var.user.logout(await field(c, 'server'));
    return goHome(c);
  });

  app.get('/callback', async (c) => {
    const { data: callId } = await c.var.user.completeLogin(c.req.url);
    const call = takeWaiting(c.var.session, callId, 'login');
    return call ? converse(c, call) : goHome(c);
  });

  app.post('/chat', async (c) => {
    c.var.session.waiting = undefined;
    c.var.session.messages.push({ role: 'user', text: await field(c, 'text') });
    return converse(c);
  });

  app.post('/decide', async (c) => {
    const call = takeWaiting(c.var.session, await field(c, 'id'), 'approval');
    if (!call) return goHome(c);
    if ((await field(c, 'decision')) === 'approve') return converse(c, call);
    c.var.session.messages.push({ role: 'tool', text: 'The user did not allow it.' });
    return converse(c);
  });

  return app.onError((error, c) => {
    if ('getResponse' in error) return error.getResponse();
    const known = findHopwiseError(error);
    if (known?.code === 'LOGIN_FAILED') return c.html(errorPage(known.problem), 400);
    console.error(error);
    return c.html(errorPage('Something went wrong. Try again.'), 500);
  });
}

/** Runs the agent. If a login has ended, it sends the user to reconnect, and the callback takes the call up again. */
async function converse(c: Context<Env>, approved?: WaitingCall): Promise<Response> {
  const { session, user } = c.var;
  await runAgent(user, session, approved);
  if (session.waiting?.waitsFor !== 'login') return goHome(c);
  const { id, server, scopes } = session.waiting;
  return c.redirect((await user.beginLogin(server, { scope: scopes, data: id })).url, 303);
}

/** Gives the call once, so that a second click does not run it again. */
function takeWaiting(session: Session, id: unknown, waitsFor: WaitingCall['waitsFor']): WaitingCall | undefined {
  const { waiting } = session;
  if (!waiting || waiting.id !== id || waiting.waitsFor !== waitsFor) return undefined;
  session.waiting = undefined;
  return waiting;
}

async function field(c: Context, name: string): Promise<string> {
  const value = (await c.req.parseBody())[name];
  return typeof value === 'string' ? value : '';
}

function goHome(c: Context): Response {
  return c.redirect('/', 303);
}
