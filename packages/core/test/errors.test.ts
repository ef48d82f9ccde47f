import { inspect } from 'node:util';
import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { expect, test } from 'vitest';

const refused = new HopwiseError('HTTP_ERROR', 'The server said no.', { status: 503 });

test('an error is found by its code, however deeply a framework wraps it', () => {
  const outer = new HopwiseError('OUTCOME_UNKNOWN', 'It may have run.', { cause: refused });
  const wrapped = new Error('run failed', { cause: Object.assign(new Error('tool failed'), { error: outer }) });
  expect(isHopwiseError(wrapped)).toBe(true);
  expect(isHopwiseError(wrapped, 'TIMEOUT')).toBe(false);
  expect(findHopwiseError(wrapped)).toBe(outer);
  expect(findHopwiseError(wrapped, 'HTTP_ERROR')?.status).toBe(503);
});

test('an error from another copy of the package is recognised', async () => {
  const copy = await import(`${new URL('../src/errors.ts', import.meta.url).href}?copy`);
  const foreign = new copy.HopwiseError('TIMEOUT', 'Too slow.');
  expect(foreign).not.toBeInstanceOf(HopwiseError);
  expect(isHopwiseError(foreign, 'TIMEOUT')).toBe(true);
});

test('look-alikes, plain values and a cause that loops are not Hopwise errors', () => {
  const loop = new Error('loop');
  loop.cause = loop;
  for (const value of [loop, Object.assign(new Error(), { code: 'TIMEOUT' }), 'TIMEOUT', 0, null, undefined]) {
    expect(isHopwiseError(value)).toBe(false);
  }
});

test('consent links can be read, but are neither printed nor serialised', () => {
  const consents = [{ source: 'crm', url: 'https://consent.example/?secret' }];
  const error = new HopwiseError('CONSENT_REQUIRED', 'Ask the user.', { consents });
  expect(error.consents).toEqual(consents);
  expect(inspect(error, { showHidden: true }) + JSON.stringify(error)).not.toContain('consent.example');
});

test("the message is made of the problem, the server's words and the advice, and each is a field too", () => {
  const details = { serverText: 'Client is disabled', advice: 'Log in again.', issuer: 'https://as.example' };
  const error = new HopwiseError('LOGIN_FAILED', 'The code was refused.', details);
  expect(error.message).toBe('The code was refused. The server said: "Client is disabled". Log in again.');
  expect(error).toMatchObject({ problem: 'The code was refused.', ...details });
});

test("a web login's data can be read, but is neither printed nor serialised", () => {
  const error = new HopwiseError('LOGIN_FAILED', 'Denied.', { reason: 'denied', data: { email: 'ann@example.com' } });
  expect(error.data).toEqual({ email: 'ann@example.com' });
  expect(inspect(error, { showHidden: true }) + JSON.stringify(error)).not.toContain('ann@');
});
