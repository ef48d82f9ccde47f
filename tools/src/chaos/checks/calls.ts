import type { Report } from '../report.ts';
import type { Login } from './logins.ts';

/** How a call ended, as its caller saw it. */
export interface Outcome {
  /** `ok`, `aborted`, `killed`, `unsettled`, `JSON-RPC error` or the error's code. */
  code: string;
  /** The result's text, or the error's message. */
  text?: string;
  /** What one of our errors says of that. */
  mayHaveRun?: boolean;
  /** The errors and events that its process has printed since the last outcome. */
  printed?: string;
}

interface CallRecord {
  login: Login;
  runs: number;
  /** The faults that struck it, for the evidence. */
  faults: string[];
  outcome?: Outcome;
}

/** How often the tool can have run, by the code that the caller got. No fault here accounts for any other outcome. */
const POSSIBLE_RUNS: Record<string, number[]> = {
  ok: [1],
  "the tool's own error": [1],
  // Any other is the session layer's, on a session whose loss could not be confirmed.
  'JSON-RPC error': [0],
  AUTH_UNAVAILABLE: [0],
  LOGIN_REQUIRED: [0],
  STORE_UNAVAILABLE: [0],
  TOKEN_REJECTED: [0],
  UNREACHABLE: [0],
  CLOSED: [0, 1],
  HTTP_ERROR: [0, 1],
  OUTCOME_UNKNOWN: [0, 1],
  TIMEOUT: [0, 1],
  aborted: [0, 1],
  killed: [0, 1],
};

const resultOf = (id: number): string => `result-${id}`;

/** Ends the message of an error that the tool gives, so that it can be told from the server's own. */
export const errorMarkOf = (id: number): string => `(error-${id})`;

/** Compares each call's outcome with the MCP server's record of its runs. */
export class Calls {
  readonly #records: CallRecord[] = [];
  readonly #report: Report;

  constructor(report: Report) {
    this.#report = report;
  }

  get made(): number {
    return this.#records.length;
  }

  /** Gives the id of a new call. */
  begin(login: Login): number {
    this.#report.count('run', 'calls');
    return this.#records.push({ login, runs: 0, faults: [] }) - 1;
  }

  /** The server takes a request for a call, with a token of `login` and this header from the header function. */
  received(id: number, login: Login, header: unknown): void {
    if (login === this.#records[id]!.login && header === `call-${id}`) return;
    this.#report.fail('truthful', `call ${id} went out as ${login.name}, with the headers of ${String(header)}`);
  }

  struck(id: number, fault: string): void {
    this.#records[id]!.faults.push(fault);
  }

  /** Runs the tool, and gives its result. */
  run(id: number): string {
    this.#report.count('run', 'tool runs');
    if (++this.#records[id]!.runs > 1) this.#report.fail('once', `${this.#describe(id)} ran twice`);
    // A request can arrive after its caller has had an answer.
    this.#compare(id);
    return resultOf(id);
  }

  end(id: number, { code: given, text, mayHaveRun }: Outcome): void {
    const code = given === 'JSON-RPC error' && text?.endsWith(errorMarkOf(id)) ? "the tool's own error" : given;
    this.#report.count('outcomes', code);
    if (code === 'unsettled') return this.#report.fail('settled', `${this.#describe(id)} never settled. ${text ?? ''}`);
    if (code === 'ok' && text !== resultOf(id)) this.#report.fail('truthful', `call ${id} got ${text}`);
    this.#records[id]!.outcome = { code, text, mayHaveRun };
    this.#compare(id);
  }

  #compare(id: number): void {
    const { runs, outcome } = this.#records[id]!;
    if (!outcome || runs > 1) return;
    // Each of our errors must say whether the call may have run, and "no" must be true.
    const isOurError = /^[A-Z_]+$/.test(outcome.code);
    const isFlagRight = !isOurError || outcome.mayHaveRun === true || (outcome.mayHaveRun === false && runs === 0);
    if (isFlagRight && POSSIBLE_RUNS[outcome.code]?.includes(runs)) return;
    const record = runs ? 'ran' : 'did not run';
    this.#report.fail('truthful', `${this.#describe(id)} ${record}, and ended with ${outcome.code}: ${outcome.text}`);
  }

  #describe(id: number): string {
    const { login, faults } = this.#records[id]!;
    return `call ${id} (${[login.name, login.revision, ...faults].join('; ')})`;
  }
}
