import assert from 'node:assert/strict';
import { McpClient } from '@hopwise/mcp-client';
import { startNginx } from '../support/nginx.ts';
import { Server } from '../support/server.ts';
import type { Step } from './step.ts';

export const missingErrorPage: Step = {
  name: 'error-page',
  async run(server) {
    // The line is from nginx's sample configuration. With no such file, a 504 reaches the client as a 404.
    await using nginx = await startNginx({
      location: `
        error_page 500 502 503 504 /50x.html;
        proxy_read_timeout 3s;
        proxy_pass http://127.0.0.1:${server.port};`,
    });
    await using client = new McpClient({ url: nginx.url });

    await assert.rejects(client.callTool('charge', { seconds: 30 }), { code: 'OUTCOME_UNKNOWN' });
    await server.checkEcho(client);
    assert.ok(nginx.statuses().includes(404), 'nginx never answered 404, so the step proves nothing.');
    assert.equal(server.count('ran charge'), 1);
  },
};

export const cookieAffinity: Step = {
  name: 'affinity',
  async run(first) {
    await using second = await Server.start(first.definition);
    const addresses = [first, second].map(({ port }) => `127.0.0.1:${port}`);
    // A request with the cookie goes to the replica that it names. Any other goes to the next replica in turn.
    await using nginx = await startNginx({
      http: `
        upstream replicas { ${addresses.map((address) => `server ${address};`).join(' ')} }
        map $cookie_INGRESSCOOKIE $replica {
          ${addresses.map((address) => `${address} ${address};`).join(' ')}
          default replicas;
        }`,
      location: `
        add_header Set-Cookie "INGRESSCOOKIE=$upstream_addr; Path=/; HttpOnly";
        proxy_pass http://$replica;`,
    });
    await using one = new McpClient({ url: nginx.url });
    await using other = new McpClient({ url: nginx.url });

    const earlierRuns = first.count('ran echo');
    for (let round = 0; round < 5; round++) {
      await first.checkEcho(one);
      await first.checkEcho(other);
    }
    const failures = nginx.statuses().filter((status) => status >= 400);
    assert.deepEqual(failures, [], 'A request reached a replica that does not have its session.');
    assert.deepEqual([first.count('ran echo') - earlierRuns, second.count('ran echo')], [5, 5]);
  },
};
