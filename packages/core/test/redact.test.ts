import { redactor } from '@hopwise/core/internal';
import { expect, test } from 'vitest';

test('a secret is found wherever it stands in a long text', () => {
  const secret = 'k€y/12345';
  const redact = redactor([secret]);
  for (const before of [0, 65_520, 65_530, 65_536, 131_060]) {
    const padding = ' '.repeat(before);
    expect(redact(`${padding}${encodeURIComponent(secret)} end`).slice(before)).toBe('[redacted] end');
  }
});
