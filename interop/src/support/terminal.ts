import { join } from 'node:path';
import { runProgram, waitForOutput } from './system.ts';
import { HOPWISE, type User } from './user.ts';

/** The `hopwise` command in a terminal of 80 columns. Disposing of it closes the terminal. */
export interface Terminal extends AsyncDisposable {
  /** Waits until the lines below the last match show this, and gives the match. After the command comes `exit <code>`. */
  shows(pattern: RegExp): Promise<string>;
  /** Types a line, and presses Enter. */
  type(line: string): Promise<void>;
  /** Presses keys by their names in tmux, such as `Tab` or `C-c`. Any other word is typed. */
  press(...keys: string[]): Promise<void>;
}

/** Runs the command in a tmux server of its own. */
export async function openTerminal(user: User, ...args: string[]): Promise<Terminal> {
  const options = ['-S', join(user.home, 'tmux.sock'), '-f', '/dev/null'];
  const tmux = (...command: string[]): Promise<string> => runProgram('tmux', [...options, ...command], user.env);

  // The pause keeps the last screen readable.
  const shell = ['sh', '-c', '"$@"; echo "exit $?"; sleep 60', 'sh'];
  await tmux(
    'new-session',
    '-d',
    '-x',
    '80',
    '-y',
    '24',
    '-c',
    user.home,
    ...shell,
    process.execPath,
    HOPWISE,
    ...args,
  );

  let linesSeen = 0;
  async function newLines(): Promise<string> {
    const screen = await tmux('capture-pane', '-p', '-S', '-');
    return screen.split('\n').slice(linesSeen).join('\n');
  }

  return {
    async shows(pattern) {
      const match = await waitForOutput(pattern, newLines);
      linesSeen += match.input.slice(0, match.index + match[0].length).split('\n').length;
      return match[0];
    },
    async type(line) {
      await tmux('send-keys', '-l', `${line}\r`);
    },
    async press(...keys) {
      await tmux('send-keys', ...keys);
    },
    async [Symbol.asyncDispose]() {
      await tmux('kill-server');
    },
  };
}
