import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { createServer as createTlsServer } from 'node:tls';
import type { LoopbackServer, Received } from './http.ts';

/** Passes a request on to the server at `origin`, and streams its answer back. */
export async function forward(request: Received, response: ServerResponse, origin: string): Promise<void> {
  const { method, path, headers, body } = request;
  const [answer] = await once(httpRequest(origin + path, { method, headers }).end(body), 'response');
  await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
}

/** Starts a proxy that tunnels (CONNECT) to loopback ports, whatever host is named, and keeps them in `tunnelled`. */
export async function startTunnelProxy(): Promise<LoopbackServer & { tunnelled: Set<number> }> {
  const tunnelled = new Set<number>();
  const server = createHttpServer().on('connect', ({ url }, socket: Socket) => {
    const port = Number(url?.split(':').at(-1));
    tunnelled.add(port);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, port);
  });
  return { ...(await open(server, 'http')), tunnelled };
}

/** Makes a certificate for 127.0.0.1 and its key, as PEM text. */
export async function selfSignedCertificate(): Promise<{ cert: string; key: string }> {
  const { generate } = await import('selfsigned');
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'testkit' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  return { cert, key };
}

/** Puts TLS in front of a loopback port, with a new certificate that only those who are given `ca` trust. */
export async function startTlsFront(port: number): Promise<LoopbackServer & { ca: string }> {
  const { cert, key } = await selfSignedCertificate();
  const server = createTlsServer({ cert, key }, (socket) => splice(socket, port));
  return { ...(await open(server, 'https')), ca: cert };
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
