/** What went wrong. Codes are stable; messages are not. */
export type ErrorCode =
  | 'APPROVAL_REQUIRED'
  | 'AUTH_UNAVAILABLE'
  | 'CLOSED'
  | 'CONFIG_INVALID'
  | 'CONSENT_REQUIRED'
  | 'HEADER_INVALID'
  | 'HTTP_ERROR'
  | 'INPUT_REQUIRED'
  | 'LIMIT_EXCEEDED'
  | 'LOGIN_FAILED'
  | 'LOGIN_REQUIRED'
  | 'OUTCOME_UNKNOWN'
  | 'OUTPUT_INVALID'
  | 'PROTOCOL_ERROR'
  | 'REDIRECT_REFUSED'
  | 'STORE_CONFLICT'
  | 'STORE_UNAVAILABLE'
  | 'STORE_UNREADABLE'
  | 'TIMEOUT'
  | 'TOKEN_REJECTED'
  | 'TOOL_NOT_ALLOWED'
  | 'TOOL_SOURCE_FAILED'
  | 'UNREACHABLE';

/** A link that the user must open before a tool source works. Whoever opens it binds their account: keep it secret. */
export interface Consent {
  source?: string;
  url: string;
}

/** Why a web login failed: the user or the server said no, it took too long, or the callback was not valid. */
export type LoginFailureReason = 'denied' | 'expired' | 'invalid';

/** The facts that an error carries beside its `code` and `problem`. Each is present only where it applies. */
export interface ErrorDetails {
  /** What to do next, in whole sentences. */
  advice?: string;
  /** The option that `advice` is about, such as `timeoutMs`. A program with its own settings can name its own. */
  option?: string;
  /**
   * On every error that a call rejects with: `false` proves that its request did not run, so that repeating the call
   * cannot run a tool twice. The `code` alone does not tell.
   */
  mayHaveRun?: boolean;
  /** What the server said, such as `error_description`: one short line, with every value that we sent redacted. */
  serverText?: string;
  /** The MCP server, without its query. */
  url?: string;
  /** The server's name in an `McpPool`. */
  server?: string;
  /** The name that the login is stored under. */
  serverName?: string;
  /** The authorization server. */
  issuer?: string;
  /** Why a web login failed. */
  reason?: LoginFailureReason;
  /** On a failed web login, the `data` that `beginLogin` was given. Hidden when the error is printed or serialised. */
  data?: unknown;
  /** The error behind this one. Set only where printing it shows no secret. */
  cause?: unknown;
  /** The HTTP status, where a response caused the error. */
  status?: number;
  /** How long the server asked us to wait, where it sent `Retry-After`. */
  retryAfterMs?: number;
  /** The scopes to log in with, on a `LOGIN_REQUIRED` that a lack of scope caused. */
  scopes?: readonly string[];
  /** The links to open, on `CONSENT_REQUIRED`. Hidden when the error is printed or serialised. */
  consents?: readonly Consent[];
  /**
   * For an elicitation or a task that is still open, the plain JSON for `resume`. Hidden when the error is printed or
   * serialised.
   */
  handle?: Readonly<Record<string, unknown>>;
  /** On `INPUT_REQUIRED`, the server's requests by key. Hidden when the error is printed or serialised. */
  questions?: Readonly<Record<string, { method: string; params?: Record<string, unknown> }>>;
  /** On `OUTPUT_INVALID`, the tool's result. Hidden when the error is printed or serialised. */
  result?: Readonly<Record<string, unknown>>;
}

/** Details that can hold a secret or a user's data, and so must stay out of logs. */
const HIDDEN_DETAILS = new Set<string>(['consents', 'data', 'handle', 'questions', 'result']);

/** A global symbol, since a program can end up with two copies of this package. */
export const BRAND: unique symbol = Symbol.for('hopwise.error');

/* oxlint-disable typescript/no-unsafe-declaration-merging -- The constructor sets every detail. */
/** An error has each of its details as a field. */
export interface HopwiseError extends Readonly<Omit<ErrorDetails, 'cause'>> {}

/**
 * Every failure that Hopwise raises. Its message is made of `problem`, `serverText` and `advice`, and holds no secret.
 * Read those fields, and never parse the message.
 */
export class HopwiseError extends Error {
  override readonly name: string = 'HopwiseError';
  readonly code: ErrorCode;
  /** What went wrong, in our own words. */
  readonly problem: string;

  constructor(code: ErrorCode, problem: string, { cause, ...details }: ErrorDetails = {}) {
    const { serverText, advice } = details;
    const sentences = [problem, serverText && `The server said: "${serverText}".`, advice];
    super(sentences.filter(Boolean).join(' '), cause === undefined ? undefined : { cause });
    this.code = code;
    this.problem = problem;
    Object.defineProperty(this, BRAND, { value: true });
    for (const [name, value] of Object.entries(details)) {
      if (value === undefined) continue;
      // A getter, since `%o` and some loggers print even the values that are not enumerable.
      Object.defineProperty(this, name, HIDDEN_DETAILS.has(name) ? { get: () => value } : { value, enumerable: true });
    }
  }
}

/** Copies an error with some of its fields replaced, for a layer that knows more than the one that threw it. */
export function amendError(
  error: HopwiseError,
  changes: ErrorDetails & { code?: ErrorCode; problem?: string },
): HopwiseError {
  const hidden = Object.fromEntries([...HIDDEN_DETAILS].map((name) => [name, Reflect.get(error, name)]));
  const fields = { ...Object.fromEntries(Object.entries(error)), ...hidden, cause: error.cause, ...changes };
  const { name: _, code = error.code, problem = error.problem, ...details } = fields as typeof changes & Error;
  const copy = new HopwiseError(code, problem, details);
  // The copy is still a `TypeError` if the original was, and still shows where that was thrown.
  Object.setPrototypeOf(copy, Object.getPrototypeOf(error));
  return Object.assign(copy, { name: error.name, stack: error.stack?.replace(error.message, () => copy.message) });
}

/** Returns what a call threw with `mayHaveRun` set, if it is one of our errors. Several calls can fail with one error. */
export function withOutcome(error: unknown, mayHaveRun: boolean, url?: string): unknown {
  const ours = findHopwiseError(error);
  return ours && ours === error ? amendError(ours, { mayHaveRun, url: ours.url ?? url }) : error;
}

/** For the `catch` of a step that comes before a call's request is sent. */
export function throwAsNotRun(error: unknown): never {
  throw withOutcome(error, false);
}

/** Returns what `work` does, or `undefined` if it throws. Use it where the error adds nothing, or may hold a secret. */
export function unlessThrown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Returns an error as plain data. The fields that can hold a secret are not enumerable, so they are left out. */
export function fieldsOf(error: HopwiseError): Omit<HopwiseError, 'name' | 'cause'> {
  const { name: _, code, message, ...details } = error;
  return { code, message, ...details };
}

/**
 * Returns the first Hopwise error, with `code` if one is named, in `error` and its chain of causes.
 * Use it to read `status` or `consents` from an error that a framework has wrapped.
 */
export function findHopwiseError(error: unknown, code?: ErrorCode): HopwiseError | undefined {
  const seen = new Set<unknown>();
  // The OpenAI Agents SDK keeps the error that it wraps as `error`.
  for (let link = Object(error); !seen.has(link); link = Object(link.cause ?? link.error ?? link)) {
    if (link[BRAND] && (!code || link.code === code)) return link as HopwiseError;
    seen.add(link);
  }
  return undefined;
}

/** Tells whether `error`, or one of its causes, is a Hopwise error (with `code`), from any copy of this package. */
export function isHopwiseError(error: unknown, code?: ErrorCode): boolean {
  return findHopwiseError(error, code) !== undefined;
}
