import { constants } from 'node:os';
import { EXIT } from './failure.ts';
import { createProgram } from './program.ts';
import { flushReport, report, reportAsJson } from './report.ts';
import { clearStatus, note, red, say, showStatus } from './terminal/output.ts';

const SLOW_EXIT_MS = 1000;
/** How long the process has to exit by itself, once all is done. */
const LINGER_MS = 200;

/** Asks the command to finish. Exiting at once could lose a login whose refresh is in flight. */
const stop = new AbortController();
let hasWarned = false;

function interrupt(exitCode: number): void {
  if (stop.signal.aborted) return;
  process.exitCode = exitCode;
  stop.abort();
  setTimeout(() => {
    note('Finishing up. Press Ctrl-C to stop now, which may lose the login.');
    hasWarned = true;
  }, SLOW_EXIT_MS).unref();
}

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  const exitCode = 128 + constants.signals[name];
  // Under npx one Ctrl-C arrives twice, so only one that follows the warning exits at once.
  process.on(name, () => (name === 'SIGINT' && hasWarned ? process.exit(exitCode) : interrupt(exitCode)));
}
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (code === 'EPIPE') return stop.abort();
  say(`Cannot write the result (${code}).`, red('error: '));
  interrupt(EXIT.usage);
});
process.stderr.on('error', () => {});

// Read from the raw arguments, since parsing can fail before it reaches this option.
if (process.argv.find((word) => word === '--json' || word === '--') === '--json') reportAsJson();
const { signal } = stop;
const unfinished: Promise<void>[] = [];

try {
  const beforeExit = (work: Promise<void>): void => void unfinished.push(work.catch((error) => report(error, signal)));
  await createProgram(process.argv.slice(2), { flags: {}, signal, beforeExit }).parseAsync();
} catch (error) {
  report(error, signal);
}
const notice = setTimeout(() => showStatus('Closing the connection…'), SLOW_EXIT_MS);
await Promise.all(unfinished);
clearTimeout(notice);
clearStatus();
flushReport();

// Even an empty write can fail, as on a full disk, so only a stream with output left gets one.
const unflushed = [process.stdout, process.stderr].filter(({ writableLength }) => writableLength > 0);
await Promise.all(unflushed.map((stream) => new Promise((done) => stream.write('', done))));
// What an abort cannot cancel would keep the process alive: a tunnel that a proxy never opens, or a connection attempt.
setTimeout(() => process.exit(), LINGER_MS).unref();
