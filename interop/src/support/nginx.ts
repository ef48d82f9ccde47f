import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '@hopwise/testkit/http';
import { nginxConfig } from '@hopwise/testkit/nginx';
import { type Service, startService } from './service.ts';
import { temporaryFolder } from './system.ts';

export interface NginxConfig {
  /** Directives for the `http` block. */
  http?: string;
  /** Directives for the location `/mcp`. */
  location: string;
}

export interface Nginx extends Service {
  url: string;
  /** The status of each POST that it has answered. */
  statuses(): number[];
}

export async function startNginx({ http = '', location }: NginxConfig): Promise<Nginx> {
  const folder = temporaryFolder();
  const port = await freePort();
  const config = nginxConfig(`
    log_format statuses '$status $request';
    access_log access.log statuses;
    ${http}
    server {
      listen 127.0.0.1:${port};
      location /mcp {
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        ${location}
      }
    }`);
  writeFileSync(join(folder, 'nginx.conf'), config);

  const service = await startService({
    command: ['nginx', '-p', folder, '-c', 'nginx.conf'],
    ready: /nginx\//,
    folder,
  });
  return {
    ...service,
    url: `http://127.0.0.1:${port}/mcp`,
    statuses: () =>
      readFileSync(join(folder, 'access.log'), 'utf8')
        .match(/^\d+(?= POST)/gm)
        ?.map(Number) ?? [],
  };
}
