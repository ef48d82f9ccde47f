// Someone who pastes a page's first example into a project, and has a browser to log in with.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import { root } from '../shell.ts';
import type { Project } from './project.ts';

/** A snippet that has been started. Disposing of it ends it, with whatever it has started. */
export interface Running extends AsyncDisposable {
  /** Resolves to its stdout, and rejects with all of its output unless the exit code is 0. */
  finished: Promise<string>;
}

/** One page, open in an empty folder of the project. That folder is also the home folder. */
export interface Reader {
  /** The variables that the snippets get. They inherit only `PATH`. */
  env: Record<string, string>;
  /** What to put in place of each example URL. */
  urls: Record<string, string>;
  /** Saves the page's first block in this language as a file. */
  save(language: string, file: string): Promise<void>;
  /** Starts the page's first block in this language. */
  start(language: 'js' | 'sh'): Promise<Running>;
  /** Runs that block to its end, and returns its stdout. */
  run(language: 'js' | 'sh'): Promise<string>;
  /** Puts a login to the server at `url` in the token file. */
  logIn(url: string): Promise<void>;
}

const TIME_LIMIT_MS = 120_000;

/** Only xdg-open reads `BROWSER`. Anywhere else, the command would open the real one. */
const canReplaceBrowser = process.platform === 'linux' && !/microsoft/i.test(release());

export async function openPage(project: Project, page: string, auth: AuthServer): Promise<Reader> {
  const text = await readFile(join(root, page), 'utf8');
  const folder = await mkdtemp(join(project.folder, 'reader-'));
  const tokenFile = join(folder, 'tokens.json');
  const urls: Reader['urls'] = {};
  const env: Reader['env'] = {
    PATH: String(process.env.PATH),
    HOME: folder,
    HOPWISE_TOKEN_STORE: tokenFile,
    BROWSER: 'true',
    // `npx hopwise` must find the installed command, and never ask a registry for one.
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };

  async function save(language: string, file: string): Promise<void> {
    let code = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'ms').exec(text)?.[1];
    assert.ok(code, `The page has no ${language} block.`);
    for (const [example, real] of Object.entries(urls)) code = code.replaceAll(example, real);
    assert.doesNotMatch(code, /https:\/\//, 'The snippet would leave loopback.');
    if (!canReplaceBrowser) code = code.replace(/^npx hopwise login .*/gm, '$& --no-browser');
    await writeFile(join(folder, file), code);
  }

  /** Agrees to the login whose URL is on this line, and follows the redirect back. */
  async function browse(line: string): Promise<void> {
    const url = line.split(' ').find((word) => word.startsWith(`${auth.origin}/oauth/authorize?`));
    if (url) await (await fetch(await auth.approve(url, 'ada'))).text();
  }

  async function start(language: 'js' | 'sh'): Promise<Running> {
    const file = language === 'js' ? 'snippet.mjs' : 'snippet.sh';
    await save(language, file);
    const [program, args] = language === 'js' ? [process.execPath, [file]] : ['sh', ['-e', file]];
    const child = spawn(program, args, { cwd: folder, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const end = (): void => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    };

    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      createInterface(child[stream]).on('line', (line) => {
        output[stream] += `${line}\n`;
        browse(line).catch((error: unknown) => {
          output.stderr += `The browser failed: ${String(error)}\n`;
          end();
        });
      });
    }
    const timer = setTimeout(end, TIME_LIMIT_MS);
    const closed = once(child, 'close').finally(() => clearTimeout(timer));
    const finished = closed.then(([code]) => {
      assert.equal(code, 0, `The snippet ended with ${code}:\n${output.stdout}${output.stderr}`);
      return output.stdout;
    });
    // A service never finishes by itself, so nobody waits for this.
    finished.catch(() => {});
    return {
      finished,
      async [Symbol.asyncDispose]() {
        end();
        await closed;
      },
    };
  }

  return {
    env,
    urls,
    save,
    start,
    run: async (language) => await (await start(language)).finished,
    logIn: (url) => writeFile(tokenFile, JSON.stringify({ [url]: auth.seed('ada') })),
  };
}
