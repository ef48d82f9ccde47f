import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@hopwise/testkit/http';
import { nginxConfig } from '@hopwise/testkit/nginx';
import { startServerProcess } from '@hopwise/testkit/server-process';
import type { Setup } from '../runtime.ts';

export interface Nginx extends AsyncDisposable {
  origin: string;
  /** Returns how many connections have carried a request. */
  connections(): Promise<number>;
}

/** Puts nginx, with TLS and HTTP/2, in front of a loopback port. It retires a connection after `maxRequests`. */
export async function startNginx({ project }: Setup, upstream: number, maxRequests = 1000): Promise<Nginx> {
  const folder = await mkdtemp(join(project.folder, 'nginx-'));
  const port = await freePort();
  const config = nginxConfig(`
    log_format connections '$connection';
    access_log access.log connections;
    server {
      listen 127.0.0.1:${port} ssl http2;
      ssl_certificate ${project.folder}/cert.pem;
      ssl_certificate_key ${project.folder}/key.pem;
      keepalive_requests ${maxRequests};
      location / {
        proxy_pass http://127.0.0.1:${upstream};
        proxy_http_version 1.1;
        proxy_buffering off;
        proxy_set_header Host $http_host;
        proxy_set_header X-Forwarded-Proto https;
      }
    }`);
  await writeFile(join(folder, 'nginx.conf'), config);
  const nginx = await startServerProcess('nginx', ['-p', folder, '-c', 'nginx.conf'], { readyText: 'nginx/' });
  return {
    origin: `https://127.0.0.1:${port}`,
    connections: async () => new Set((await readFile(join(folder, 'access.log'), 'utf8')).match(/\d+/g)).size,
    [Symbol.asyncDispose]: () => nginx.stop(),
  };
}
