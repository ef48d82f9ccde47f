// Preloaded into a program that is timed from outside. It writes the CPU time so far, in microseconds, to descriptor 3:
// when the program exits, and on SIGUSR2.
import { writeSync } from 'node:fs';

function report(): void {
  const { user, system } = process.cpuUsage();
  writeSync(3, `${user + system}\n`);
}

process.on('exit', report).on('SIGUSR2', report);
