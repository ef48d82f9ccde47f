import type { Project } from '../install/project.ts';
import type * as scenarios from './guest/scenarios.ts';
import type { Running } from './hosts/process.ts';

type Scenarios = typeof scenarios;
export type ScenarioName = keyof Scenarios;
export type InputOf<Name extends ScenarioName> = Parameters<Scenarios[Name]>[0];
export type Variables = Record<string, string>;

export type Kind = 'node' | 'windows' | 'bun' | 'deno' | 'workerd';

/** What all the runtimes share. */
export interface Setup {
  /** Has the packages installed from their tarballs, and the scripts of `guest`. */
  project: Project;
  /** The certificate of each server that has TLS. Every runtime trusts the file `path`. */
  tls: { cert: string; key: string; path: string };
}

export interface Runtime extends AsyncDisposable {
  kind: Kind;
  setup: Setup;
  /** Runs a scenario to its end. A process must also exit by itself, with code 0. */
  run<Name extends ScenarioName>(name: Name, input: InputOf<Name>, env?: Variables): ReturnType<Scenarios[Name]>;
}

/** Every runtime but workerd. */
export interface ProcessRuntime extends Runtime {
  /** Starts a script of the project. */
  start(script: string, args: string[], env?: Variables): Running;
  /** Writes one of our paths as this runtime sees it. */
  path(own: string): string;
}

/** One row of the manual's table. */
export interface Case {
  title: string;
  /** It throws if the runtime fails. A runtime with no check gets a dash. */
  checks: {
    [Each in Kind]?: (runtime: Each extends 'workerd' ? Runtime : ProcessRuntime) => Promise<'refused' | void>;
  };
}

export function inProcesses(check: (runtime: ProcessRuntime) => Promise<void>): Case['checks'] {
  return { node: check, windows: check, bun: check, deno: check };
}

export function everywhere(check: (runtime: Runtime) => Promise<void>): Case['checks'] {
  return { ...inProcesses(check), workerd: check };
}
