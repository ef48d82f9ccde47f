import { listen } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { protectedServer, sandbox } from './sandbox.ts';

test('a healthy server shows the store, the refresh and the protocol, and exits 0', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  await writeConfig(user.store, { [remote.url]: auth.seed() });
  auth.expireAccessTokens();
  const { code, stdout, stderr } = await user.run(['doctor', remote.url]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain(`store      ${user.store}: `);
  expect(stdout).toContain(`POST ${auth.tokenEndpoint} -> 200`);
  expect(stdout).toMatch(/^protocol +2025-11-25 over streamable-http, with testkit 1\.0\.0$/m);
  expect(stdout).toMatch(/\nAll is well\.\n$/);
  for (const token of auth.issued) expect(stdout).not.toContain(token);
});

test('with no login it shows the challenge and each discovery URL, registers nothing, and names the login', async () => {
  const { auth, remote } = await protectedServer({}, { path: '/auth/v1' });
  const { code, stdout } = await (await sandbox()).run(['doctor', remote.url]);
  expect(code).toBe(4);
  const metadata = `${remote.origin}/.well-known/oauth-protected-resource/mcp`;
  expect(stdout).toContain(`challenge: Bearer resource_metadata="${metadata}"`);
  expect(stdout).toContain(`GET ${metadata} -> 200`);
  expect(stdout).toContain(`GET ${auth.origin}/.well-known/oauth-authorization-server/auth/v1 -> 200`);
  expect(stdout).toMatch(/\nproblem +\S+ needs a login\.\nfix +To log in, run:\n +hopwise login .*\n$/);
  expect(auth.registrations).toEqual([]);
});

test('when no login could start, that is the fix', async () => {
  const { auth, remote } = await protectedServer({}, { metadata: { token_endpoint: undefined } });
  const { code, stdout } = await (await sandbox()).run(['doctor', remote.url]);
  expect(code).toBe(4);
  expect(stdout).toContain(`GET ${auth.origin}/.well-known/openid-configuration -> 404`);
  expect(stdout).toMatch(/\nproblem .*metadata.*\nfix .*\n +--authorization-server-url/);
});

test('each hop names the headers sent and withheld, and no value shows even if it is echoed', async () => {
  const challenge = 'Bearer error_description="got header-secret", resource_metadata="https://a.example/m?k=other"';
  const target = autoClose(
    await startMcpServer({ guard: (_, response) => response.writeHead(401, { 'www-authenticate': challenge }).end() }),
  );
  const moved = autoClose(
    await listen((_, response) => response.writeHead(307, { location: `${target.url}?k=other` }).end()),
  );
  const args = ['doctor', `${moved.origin}/mcp?key=query-secret`, '-H', 'X-Key: header-secret'];
  const { run } = await sandbox();
  const [json, text] = await Promise.all([run([...args, '--json']), run(args)]);

  const { ok, steps, error } = JSON.parse(json.stdout);
  expect(steps.filter(({ step }) => step === 'request')).toMatchObject([
    { message: 'initialize', status: 307, location: target.url, sent: expect.arrayContaining(['x-key']), withheld: [] },
    { url: target.url, status: 401, sent: ['accept', 'content-type'], withheld: ['x-key'] },
  ]);
  expect({ ok, error }).toEqual({
    ok: false,
    error: expect.objectContaining({ code: 'HTTP_ERROR', status: 401, message: expect.stringContaining(target.url) }),
  });
  expect(text).toMatchObject({ code: 4, stdout: expect.stringContaining('withheld: x-key') });
  expect(json.stdout + text.stdout).not.toMatch(/secret|k=other/);
});

test('after a 404 it names the usual path that answers, or says that none does', async () => {
  const { origin, url } = autoClose(await startMcpServer());
  const nothing = autoClose(await listen((_, response) => response.writeHead(404).end()));
  const { run } = await sandbox();
  const [found, lost] = await Promise.all([run(['doctor', `${origin}/sse`]), run(['doctor', nothing.origin])]);
  expect(found).toMatchObject({ code: 3, stdout: expect.stringMatching(new RegExp(`Use it instead:\\n +${url}\\n$`)) });
  expect(lost.stdout).toMatch(/^fix +Nothing answers at \/mcp or \/sse/m);
});

test('a key that the server echoes in its challenge is not shown, however it is encoded', async () => {
  const key = 'Zk3+9fQx7Lm2Tt/Aa81Bc0de=';
  const echoes = [encodeURIComponent(key), encodeURIComponent(encodeURIComponent(key))];
  const challenge = `Key error="bad ${echoes.join(' or ')}"`;
  await using server = await startMcpServer({
    guard: (_, response) => response.writeHead(401, { 'www-authenticate': challenge }).end(`No ${echoes[1]}`),
  });
  const { stdout, stderr } = await (await sandbox()).run(['doctor', server.url, '-H', `Authorization: Key ${key}`]);
  expect(stdout).toContain('challenge: Key error="bad [redacted] or [redacted]"');
  expect(stdout + stderr).not.toMatch(/9fQx|Aa81/);
});

test('a URL with a password is refused with the header to use', async () => {
  const { code, stderr } = await (await sandbox()).run(['doctor', 'https://ada:hush@mcp.example.com/mcp']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^(?!.*hush).*"Authorization: Basic"/s)]);
});
