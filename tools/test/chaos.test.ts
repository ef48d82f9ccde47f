import { expect, test } from 'vitest';
import { BREAKS, checkBreak } from '../src/chaos/breaks.ts';

test.for(Object.keys(BREAKS))('the break "%s" still finds the code that it replaces', async (name) => {
  await expect(checkBreak(name)).resolves.toBeUndefined();
});

test('an unknown break is refused with the known ones', async () => {
  await expect(checkBreak('toString')).rejects.toThrow('--break must be one of: replay, ');
});
