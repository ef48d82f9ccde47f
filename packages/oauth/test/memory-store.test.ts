import { memoryStore } from '@hopwise/oauth';
import { expect, test } from 'vitest';
import { testStore } from './store-contract.ts';
import { stopClock } from './support.ts';

testStore('memoryStore', {
  open() {
    const store = memoryStore();
    return [store, store];
  },
});

test('a change of the clock neither ends nor extends an entry', async () => {
  const advance = stopClock();
  const store = memoryStore();
  await store.write('lasting', {}, { ttlMs: 600_000 });
  advance(3600);
  await store.write('brief', {}, { ttlMs: 1 });
  expect(await store.read('lasting')).toEqual({});
  advance(-7200);
  await expect.poll(() => store.list()).toEqual(['lasting']);
});

test('two memory stores share no entry and no lock', async () => {
  const [one, two] = [memoryStore(), memoryStore()];
  await one.lock('work');
  await one.write('work', { n: 1 });
  await two.lock('work');
  expect(await two.list()).toEqual([]);
});
