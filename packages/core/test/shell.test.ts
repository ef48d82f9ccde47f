// `npm run check:runtimes` pastes such words into a real cmd.exe.
import { shellQuote } from '@hopwise/core/internal';
import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => vi.unstubAllGlobals());

test.for([
  ['C:\\tokens.json', 'C:\\tokens.json'],
  ['', '""'],
  ["it's a & b", `"it's a & b"`],
  ['a,b', '"a,b"'],
  ['" & calc & "', '""" & calc & """'],
  ['a\\" b\\', '"a\\\\"" b\\\\"'],
  ['%PATH%', '""%"PATH"%""'],
  ['$(calc)', '""$"(calc)"'],
  ['`"; calc \u201d', '"\ufffd""; calc \ufffd"'],
])('on Windows, %j stays text in a suggested command', ([word, quoted]) => {
  vi.stubGlobal('process', { ...process, platform: 'win32' });
  const result = shellQuote(word);
  vi.unstubAllGlobals();
  expect(result).toBe(quoted);
});
