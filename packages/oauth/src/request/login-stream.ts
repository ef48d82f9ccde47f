import type { OutgoingRequest } from '../tokens/login-sessions.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** Tells whether a request opens a stream of notifications, which no call waits for. */
export function opensStream({ method, headers }: OutgoingRequest): boolean {
  if (method === 'GET') return headers.accept?.includes('text/event-stream') ?? false;
  return headers['mcp-method'] === 'subscriptions/listen';
}

/**
 * Returns a copy of a stream's response that ends when its login does. Before each delivery it checks the store if that
 * is due, so it notices a logout by another process with no timer.
 */
export function bindToLogin(response: Response, loginId: string, tokens: TokenManager): Response {
  if (!response.ok || !(response.body instanceof ReadableStream)) return response;
  const reader = response.body.getReader();
  let output!: ReadableStreamDefaultController<Uint8Array>;
  let isOpen = true;
  const forget = tokens.state.sessions.addStream({ loginId, close });

  function release(): void {
    isOpen = false;
    forget();
    reader.cancel().catch(() => {});
  }

  function close(): void {
    if (isOpen) output.close();
    release();
  }

  async function pull(): Promise<void> {
    const { value } = await reader.read();
    if (value) await tokens.checkStore();
    if (value && isOpen && tokens.state.loginId === loginId) output.enqueue(value);
    else close();
  }

  // With no buffer, nothing is read ahead to be delivered after the login has ended.
  const body = new ReadableStream<Uint8Array>(
    { start: (controller) => void (output = controller), pull, cancel: release },
    { highWaterMark: 0 },
  );
  reader.closed.catch((error: unknown) => {
    output.error(error);
    release();
  });
  if (tokens.state.loginId !== loginId) close();
  const { status, statusText, headers, url } = response;
  // The constructor takes no URL, and refuses a status text that is not Latin-1.
  return Object.defineProperties(new Response(body, { status, headers }), {
    url: { value: url, configurable: true },
    statusText: { value: statusText, configurable: true },
  });
}
