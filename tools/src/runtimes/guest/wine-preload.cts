// Works around faults of Wine itself, in each Node process.
const fs = require('node:fs');

// A socket that has had `setKeepAlive` before it connects fails, also in Node's own fetch.
require('node:net').Socket.prototype.setKeepAlive = function (this: unknown): unknown {
  return this;
};

// A file that Linux has opened as stdout cannot be examined, so another file stands for it.
try {
  fs.fstatSync(1);
} catch {
  const { fstatSync } = fs;
  fs.fstatSync = (fd: number, options: unknown) => (fd === 1 ? fs.statSync(__filename) : fstatSync(fd, options));
}

if (process.execPath.endsWith('taskkill.exe')) require('./wine-taskkill.cjs');
