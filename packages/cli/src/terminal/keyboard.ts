import { PassThrough, type Readable } from 'node:stream';

const CTRL_C = '\x03';
const CTRL_Z = '\x1a';

let keys: PassThrough | undefined;

/** Returns the stream from which a person's answers are read. */
export function keyboard(): Readable {
  return keys ?? process.stdin;
}

/**
 * Keeps the terminal in raw mode, also between questions, until the returned function is called. Otherwise Ctrl-C
 * would be a signal, and end the command along with its call.
 */
export function holdKeyboard(onCtrlC: () => void): () => void {
  const held = new PassThrough();
  function onData(text: string): void {
    if (text.includes(CTRL_C)) {
      // What was typed ahead must not run once its user has changed their mind.
      while (held.read() !== null);
      return onCtrlC();
    }
    // Each line is a chunk of its own, so that a question takes one line of a paste and leaves the rest. Readline
    // would suspend on Ctrl-Z with the terminal still raw.
    for (const line of text.replaceAll(CTRL_Z, '').split(/(?<=\n|\r(?!\n))/)) held.write(line);
  }
  keys = held;
  process.stdin.setRawMode(true).setEncoding('utf8').on('data', onData).resume();
  return () => {
    keys = undefined;
    process.stdin.setRawMode(false).off('data', onData).pause();
  };
}
