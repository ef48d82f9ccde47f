import { startWorker, type Worker } from '@hopwise/testkit/worker';
import type { Outcome } from './checks/calls.ts';
import type { Login } from './checks/logins.ts';
import type { Report } from './report.ts';

export const FETCHES = ['the default', 'undiciFetch', 'a wrapped fetch'] as const;
export type FetchKind = (typeof FETCHES)[number];

/** Makes calls in a process under test. */
export interface Caller {
  fetch: FetchKind;
  call(login: Login, id: number, timeoutMs: number): Promise<Outcome>;
}

/** One process, for as long as it lives. */
interface Member {
  name: string;
  /** Absent for a script. */
  seat: number | undefined;
  worker: Worker;
  state: 'running' | 'closing' | 'exited' | 'killed';
}

/** The processes under test. Each long-lived one has a seat, which a new one takes as soon as it ends. */
export class Fleet implements AsyncDisposable {
  readonly #address: string;
  readonly #nodeOptions: string[];
  readonly #report: Report;
  readonly #members = new Map<string, Member>();
  readonly #seats: (Promise<Member> | undefined)[] = [];
  #started = 0;

  /** @param address The store's. */
  constructor(address: string, nodeOptions: string[], report: Report) {
    this.#address = address;
    this.#nodeOptions = nodeOptions;
    this.#report = report;
  }

  /** The names of the long-lived processes that take calls now. */
  get running(): string[] {
    const seated = [...this.#members.values()].filter(({ seat, state }) => seat !== undefined && state === 'running');
    return seated.map(({ name }) => name);
  }

  wasKilled(name: string): boolean {
    return this.#members.get(name)?.state === 'killed';
  }

  /** Gives a caller that uses whichever process has this seat. The seats take the fetches in turn. */
  seat(seat: number): Caller {
    const fetch = FETCHES[seat % FETCHES.length]!;
    const call: Caller['call'] = async (...args) => {
      const member = await (this.#seats[seat] ??= this.#start(fetch, seat));
      return member.state === 'running' ? callIn(member, args) : call(...args);
    };
    return { fetch, call };
  }

  /** Starts a process that exits as soon as its one call has ended, without `close()`. */
  async startScript(fetch: FetchKind): Promise<Caller> {
    const member = await this.#start(fetch);
    return { fetch, call: (...args) => callIn(member, args).finally(() => this.#end(member, 'exited')) };
  }

  /** Runs one of a worker's functions. @throws if that fails, or the process ends first. */
  async ask<Result>(name: string, method: string, ...args: unknown[]): Promise<Result> {
    const member = this.#members.get(name);
    if (member?.state !== 'running') throw new Error(`${name} has ended.`);
    return member.worker.call<Result>(method, ...args);
  }

  /** Aborts the calls that one process has open for a login. */
  async abort(name: string, login: Login): Promise<void> {
    // The process may be killed before it answers.
    await this.ask(name, 'abort', login).catch(() => {});
  }

  async limitFileSize(bytes: number | 'unlimited'): Promise<void> {
    const limits = [...this.#members.values()].map(({ name }) =>
      this.ask(name, 'limitFileSize', bytes).catch((error: unknown) => {
        if (this.#members.get(name)?.state === 'running') throw error;
      }),
    );
    await Promise.all(limits);
  }

  /** Stops a process where it is, as a debugger or a suspended machine would, until `meanwhile` is done. */
  async stop(name: string, meanwhile: () => Promise<unknown>): Promise<void> {
    const worker = this.#members.get(name)?.worker;
    worker?.signal('SIGSTOP');
    await meanwhile().finally(() => worker?.signal('SIGCONT'));
  }

  async kill(name: string): Promise<void> {
    const member = this.#members.get(name);
    if (member) await this.#end(member, 'killed');
  }

  /** Shuts a process down in good order: it lives until `close()` resolves, and not a moment longer. */
  async close(name: string): Promise<void> {
    const member = this.#members.get(name);
    if (member?.state !== 'running') return;
    this.#setState(member, 'closing');
    await member.worker.call('close').catch((error: Error) => {
      if (!this.wasKilled(name)) this.#report.fail('settled', `close() failed in ${name}: ${error.message}`);
    });
    if (!this.wasKilled(name)) await this.#end(member, 'exited');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#seats.filter((seat) => seat !== undefined));
    await Promise.all([...this.#members.values()].map((member) => this.#end(member, 'killed')));
  }

  #end(member: Member, state: 'exited' | 'killed'): Promise<void> {
    if (member.state !== 'exited') this.#setState(member, state);
    return member.worker.kill();
  }

  #setState(member: Member, state: Member['state']): void {
    if (member.state === 'running' && member.seat !== undefined) this.#seats[member.seat] = undefined;
    member.state = state;
  }

  async #start(fetch: FetchKind, seat?: number): Promise<Member> {
    const name = `worker-${++this.#started}`;
    const program = new URL('worker.js', import.meta.url);
    const worker = await startWorker(program, [name, this.#address, fetch], this.#nodeOptions);
    if (this.#report.failed.aborted) await worker.kill();
    this.#report.failed.throwIfAborted();
    const member: Member = { name, seat, worker, state: 'running' };
    this.#members.set(name, member);
    this.#report.count('run', 'processes');
    return member;
  }
}

function callIn(member: Member, args: Parameters<Caller['call']>): Promise<Outcome> {
  return member.worker
    .call<Outcome>('call', ...args)
    .catch(() => ({ code: member.state === 'killed' ? 'killed' : 'unsettled', text: 'Its process ended.' }));
}
