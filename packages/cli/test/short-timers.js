// Loaded into a command, so that a test need not sit through its long waits: a minute takes two seconds.
const realTimer = globalThis.setTimeout;
globalThis.setTimeout = (callback, ms, ...args) => realTimer(callback, ms >= 8000 ? ms / 30 : ms, ...args);
