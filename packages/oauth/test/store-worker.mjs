// A process that uses a file store as its parent tells it to.
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { fileStore } from '@hopwise/oauth/node';
import { answerParent } from '@hopwise/testkit/worker';

const store = fileStore(process.argv[2]);
let lock;

answerParent({
  hideProc() {
    const { readFile } = fs;
    fs.readFile = (path, ...rest) => readFile(path.startsWith?.('/proc/') ? '/no-proc' : path, ...rest);
    syncBuiltinESMExports();
  },
  hurry() {
    let now = performance.now();
    performance.now = () => (now += 60_000);
  },
  async lock(key, waitMs, takeOver) {
    lock = await store.lock(key, { signal: waitMs ? AbortSignal.timeout(waitMs) : undefined, takeOver });
  },
  stopHeartbeats() {
    globalThis.setInterval = () => setTimeout(() => {});
  },
  release: () => lock.release(),
  delete: (key) => store.delete(key, { lock }),
  write: (key, entry) => store.write(key, entry, { lock }),
  async count(ownKey, times) {
    for (let n = 1; n <= times; n++) {
      lock = await store.lock('shared');
      await store.write('shared', { n: ((await store.read('shared'))?.n ?? 0) + 1 }, { lock });
      await lock.release();
      await store.write(ownKey, { n: ((await store.read(ownKey))?.n ?? 0) + 1 });
    }
  },
});
