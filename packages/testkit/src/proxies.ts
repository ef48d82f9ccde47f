import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, createServer as createTcpServer, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import type { LoopbackServer, Received } from './http.ts';

/** Passes a request on to the server at `origin`, and streams its answer back. */
export async function forward(request: Received, response: ServerResponse, origin: string): Promise<void> {
  const { method, path, headers, body } = request;
  const [answer] = await once(httpRequest(origin + path, { method, headers }).end(body), 'response');
  await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
}

/** A name that no resolver knows. The proxy below takes it to loopback, which a client would reach with no proxy. */
export const PROXIED_HOST = 'mcp.test';

export interface TestProxy extends LoopbackServer {
  /** The ports that it was asked to tunnel to (CONNECT). */
  tunnelled: Set<number>;
  /** The ports of the plain http requests that it passed on. */
  forwarded: Set<number>;
}

/** Starts a proxy that leads to loopback ports, whatever host is named. */
export async function startProxy(): Promise<TestProxy> {
  const [tunnelled, forwarded] = [new Set<number>(), new Set<number>()];
  const server = createHttpServer((incoming, response) => {
    const { port, pathname, search } = new URL(String(incoming.url));
    const { 'proxy-authorization': _, ...headers } = incoming.headers;
    forwarded.add(Number(port));
    const onward = httpRequest({ host: '127.0.0.1', port, path: pathname + search, method: incoming.method, headers });
    onward.on('response', (answer) => answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)));
    incoming.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  });
  server.on('connect', ({ url }, socket: Socket) => {
    const port = Number(url?.split(':').at(-1));
    tunnelled.add(port);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, port);
  });
  return { ...(await open(server, 'http')), tunnelled, forwarded };
}

/** Makes a certificate for 127.0.0.1 and {@link PROXIED_HOST}, and its key, as PEM text. */
export async function selfSignedCertificate(): Promise<{ cert: string; key: string }> {
  const { generate } = await import('selfsigned');
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'testkit' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      {
        name: 'subjectAltName',
        altNames: [
          { type: 7, ip: '127.0.0.1' },
          { type: 2, value: PROXIED_HOST },
        ],
      },
    ],
  });
  return { cert, key };
}

/** Puts TLS in front of a loopback port, with a new certificate that only those who are given `ca` trust. */
export async function startTlsFront(port: number): Promise<LoopbackServer & { ca: string }> {
  const { cert, key } = await selfSignedCertificate();
  const server = createTlsServer({ cert, key }, (socket) => splice(socket, port));
  return { ...(await open(server, 'https')), ca: cert };
}

/** How slow a link is. A change takes effect at once. */
export interface Link {
  /** Added to each round trip. */
  latencyMs: number;
  /** From the client to the server. Default: no limit. */
  bytesPerSecond?: number;
}

/** Puts a slow link in front of the database at `url`, and gives the URL that leads through it. */
export async function startSlowLink(url: string, link: Link): Promise<LoopbackServer & { url: string }> {
  const server = createTcpServer({ noDelay: true }, (socket) => {
    const onward = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
    let freeAt = 0;
    let delivered: Promise<unknown> = Promise.resolve();
    socket.on('data', (chunk) => {
      const { latencyMs, bytesPerSecond = Infinity } = link;
      freeAt = Math.max(freeAt, performance.now()) + (chunk.length / bytesPerSecond) * 1000;
      const waitMs = freeAt + latencyMs - performance.now();
      const due = waitMs > 0 && sleep(waitMs, undefined, { ref: false });
      delivered = Promise.all([delivered, due]).then(() => onward.write(chunk));
    });
    socket.on('close', () => onward.destroy());
    pipeline(onward, socket).catch(() => {});
  });
  const opened = await open(server, 'tcp');
  return { ...opened, url: Object.assign(new URL(url), { port: String(opened.port) }).href };
}

function splice(socket: Socket, port: number): void {
  const onward = connect(port, '127.0.0.1');
  Promise.all([pipeline(socket, onward), pipeline(onward, socket)]).catch(() => {});
}

async function open(server: Server, scheme: string): Promise<LoopbackServer> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = async (): Promise<void> => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { origin: `${scheme}://127.0.0.1:${port}`, port, close, [Symbol.asyncDispose]: close };
}
