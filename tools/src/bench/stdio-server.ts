// The benchmark's server, as a local program.
import { createInterface } from 'node:readline';
import { answer } from './answers.ts';

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = answer(line);
  if (message) process.stdout.write(`${message}\n`);
});
