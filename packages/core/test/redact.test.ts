import { redactor, secretsInRequest } from '@hopwise/core/internal/http';
import { expect, test } from 'vitest';

test('a secret is found wherever it stands in a long text', () => {
  const secret = 'k€y/12345';
  const redact = redactor([secret]);
  for (const before of [0, 65_520, 65_530, 65_536, 131_060]) {
    const padding = ' '.repeat(before);
    expect(redact(`${padding}${encodeURIComponent(secret)} end`).slice(before)).toBe('[redacted] end');
  }
});

const KEY = 'Zk3+9fQx7Lm2Tt/Aa81Bc0de=';

test.for([
  ['twice for a URL', encodeURIComponent(encodeURIComponent(KEY))],
  ['for JSON, and then for a URL', encodeURIComponent(KEY.replace('+', '\\u002B').replace('/', '\\/'))],
  ['three times', encodeURIComponent(encodeURIComponent(encodeURIComponent(KEY)))],
  ['in a way of its own', KEY.replace(/\W/g, '_')],
  ['not at all, but cut short', KEY.slice(4, 14)],
])('no long part of a key survives that is echoed escaped %s', ([, echo]) => {
  const shown = redactor([KEY])(`Bad key ${echo}.`);
  expect(shown).toMatch(/^Bad key .*\[redacted\]/);
  expect(shown).not.toMatch(/9fQx|Lm2T|Aa81|c0de/i);
});

test('a short password that is escaped twice is redacted whole', () => {
  expect(redactor(['p@s€/1'])(`Got ${encodeURIComponent(encodeURIComponent('p@s€/1'))}.`)).toBe('Got [redacted].');
});

test('a plain word of a value is not redacted elsewhere', () => {
  expect(redactor(['production-eu'])('No production-eu in production')).toBe('No [redacted] in production');
});

test('a base64 token is redacted with its padding and without', () => {
  const redact = redactor(secretsInRequest('https://a.example', { authorization: 'Bearer ab+cd/ef12+gh/ij34==' }));
  expect(redact('ab+cd/ef12+gh/ij34 or ab%2Bcd%2Fef12%2Bgh%2Fij34%3D%3D')).toBe('[redacted] or [redacted]');
});
