import { createRequire } from 'node:module';
import { shellQuote } from '@hopwise/core/internal';
import { type Command, Help, Option } from 'commander';
import { commandWithFlags, commandWithLineFlags, type Flags, type Invocation, parseFlags, parsePort } from './flags.ts';

/** Loads the module that exports a command under its name. Help and usage errors load none, and so no SDK. */
type Load = () => Promise<Record<string, (run: Invocation, ...operands: never[]) => Promise<void>>>;

const EPILOGUE = `
A <server> is a URL, a name that "hopwise list" shows, or --stdio "<command>".
Examples:
  hopwise login https://mcp.example.com/mcp
  hopwise call work search query=hops limit=5
  hopwise call --help    # each command's options and examples`;

const SHELL_EPILOGUE = `
Quotes work as in a shell, but nothing is expanded. "help call" shows one
command's options and examples, and "exit" leaves.`;

const SAVE_OPTION = ['--save <folder>', 'write images, audio and other binary data there'] as const;

/**
 * Describes the command line, or with `outer.shell` a line of that shell. `words` are its arguments, which tell
 * whether `--stdio` stands in for `<server>`.
 */
export function createProgram(words: string[], outer: Omit<Invocation, 'command'>): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const { shell } = outer;
  const impliedServer = shell ? shell.server.label : parseFlags(words).flags.stdio;
  const program = (shell ? commandWithLineFlags('>') : commandWithFlags('hopwise').version(version))
    .helpCommand(true)
    .addHelpText('after', shell ? SHELL_EPILOGUE : EPILOGUE)
    .configureHelp({
      showGlobalOptions: true,
      // The options are left to each command's help, so that this one fits a screen.
      visibleOptions: (command) => (command.parent ? new Help().visibleOptions(command) : []),
      visibleCommands: (command) => [...command.commands],
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    });

  function add(syntax: string, description: string, load: Load, examples: string[]): Command {
    const withoutServer = impliedServer === undefined ? syntax : syntax.replace(/ [<[]server[>\]]/, '');
    const command = program.command(withoutServer).description(description);
    command.addHelpText('after', ['\nExamples:', ...(shell ? examples.flatMap(asShellLine) : examples)].join('\n  '));
    return command.action(async () => {
      const run = { ...outer, command: command.name(), flags: { ...outer.flags, ...command.optsWithGlobals<Flags>() } };
      const [target, ...operands] = [...(withoutServer === syntax ? [] : [impliedServer]), ...command.processedArgs];
      const [commands, { findServer }] = await Promise.all([load(), import('./server/find-server.ts')]);
      const server = target === undefined ? undefined : await findServer(target, run);
      await commands[command.name()]?.(run, ...([server, ...operands] as never[]));
    });
  }

  if (!shell) {
    const examples = ['hopwise list', 'hopwise list --check'];
    const list = add('list', 'list the servers in your config files', () => import('./commands/list.ts'), examples);
    list.option('--check', 'connect to each one');
  }
  const login = add('login <server>', 'log in, and store the login', () => import('./commands/login.ts'), [
    'hopwise login https://mcp.example.com/mcp',
    'hopwise login work --no-browser',
    'hopwise login work --device',
    'HOPWISE_CLIENT_SECRET=... hopwise login work --client-id my-app --port 8976',
  ])
    .option('--no-browser', 'only print the URL')
    .option('--port <number>', 'the port that the browser returns to', parsePort);
  // A shell's client has its grant already.
  if (!shell) {
    const device = new Option('--device', 'log in with a code, on any device');
    const endpoint = new Option('--device-authorization-endpoint <url>', 'for --device, if no metadata has it');
    login.addOption(device.conflicts(['port', 'redirectUri'])).addOption(endpoint.implies({ device: true }));
  }
  add('logout <server>', 'revoke and remove a login', () => import('./commands/login.ts'), ['hopwise logout work']);
  add('status [server]', 'show the stored logins', () => import('./commands/login.ts'), [
    'hopwise status',
    'hopwise status work || hopwise login work',
  ]);
  add('info <server>', 'show what a server is and offers', () => import('./commands/info.ts'), [
    'hopwise info work',
    'hopwise info --stdio "node server.js"',
  ]);
  add('tools <server> [tool]', 'list the tools, or describe one', () => import('./commands/tools.ts'), [
    'hopwise tools work',
    'hopwise tools work search',
    `hopwise tools https://mcp.example.com/mcp -H ${shellQuote('X-Api-Key: ${API_KEY}')}`,
  ]);
  add('call <server> <tool> [args...]', 'run a tool', () => import('./commands/tools.ts'), [
    "hopwise call work search query=hops limit=5  # typed by the tool's schema",
    'hopwise call work search tag=a tag=b         # an array',
    "hopwise call work search query@=query.txt    # a file's text",
    `hopwise call work search 'in:=[1, "two"]'    # any JSON value`,
    `hopwise call work search '{"query": "hops"}' # a JSON object`,
    'hopwise call work search - < arguments.json  # one from stdin',
  ]).option(...SAVE_OPTION);
  add('resources <server>', 'list the resources', () => import('./commands/resources.ts'), ['hopwise resources work']);
  add('read <server> <uri>', 'print a resource', () => import('./commands/resources.ts'), [
    'hopwise read work file:///notes.md',
    'hopwise read work file:///logo.png > logo.png',
  ]);
  add('prompts <server>', 'list the prompts', () => import('./commands/prompts.ts'), ['hopwise prompts work']);
  add('prompt <server> <name> [args...]', 'fill in a prompt', () => import('./commands/prompts.ts'), [
    'hopwise prompt work review language=go code@=main.go',
  ]).option(...SAVE_OPTION);
  add('request <server> <method> [args...]', 'send any request', () => import('./commands/tools.ts'), [
    'hopwise request work ping',
    `hopwise request work tools/call name=search 'arguments:={"query": "hops"}'`,
  ]);
  add('doctor <server>', 'show each step, and the fix', () => import('./commands/doctor.ts'), [
    'hopwise doctor https://mcp.example.com/mcp',
  ]);
  if (shell) return program;

  add('shell <server>', 'run commands over one connection', () => import('./commands/shell.ts'), [
    'hopwise shell work',
    'hopwise shell work --json < commands.txt',
  ]);
  add('proxy <server>', 'serve a remote server over stdio', () => import('./commands/proxy.ts'), [
    '{ "command": "hopwise", "args": ["proxy", "https://mcp.example.com/mcp"] }',
  ]);
  return program;
}

/** Returns an example as a shell's line, unless it needs what only the system's shell has. */
function asShellLine(example: string): string[] {
  const [, command, rest = ''] = /^hopwise (\w+) (?:work|https:\S+)(.*)/.exec(example) ?? [];
  return command && !/[<>|$]|--device/.test(rest) ? [command + rest] : [];
}
