import type { StoreEntry, TokenStore } from '@hopwise/oauth';
import type { AuthServer, Reply } from '@hopwise/testkit/auth-server';
import type { Report } from '../report.ts';
import { retry } from '../retry.ts';
import type { McpServers, Revision } from '../servers.ts';

/** A name in the store, under which one account after another is logged in. */
export interface Login {
  readonly name: string;
  readonly revision: Revision;
  readonly url: string;
  /** The latest account, such as `login-3/2`. */
  account: string;
  /** Whether the authorization server has revoked it. */
  isLost: boolean;
  /** Whether that server takes its previous refresh token again for a while. Then no lost reply may cost it. */
  hasReuseInterval?: boolean;
}

/** The authorization server's record of spending one refresh token. */
export interface Rotation {
  worker: string;
  accessToken: string;
  at: number;
  replyCut?: boolean;
}

interface RefreshToken {
  account: string;
  /** How many refreshes of its account came before it. */
  generation: number;
  rotation?: Rotation;
}

const REPLY_CUT = 'lost at a strict server: reply lost after rotation';
const KILLED = 'lost at a strict server: killed between rotation and save';

/** Follows each login through its refresh tokens. When one is lost, a new one takes its place. */
export class Logins {
  /** The logins that the long-lived processes use now. */
  readonly active: Login[] = [];
  /** When the last outage of the store ended, or `Infinity` during one. */
  storeFailedUntil = 0;
  readonly #auth: AuthServer;
  readonly #servers: McpServers;
  readonly #store: TokenStore;
  readonly #report: Report;
  readonly #byName = new Map<string, Login>();
  readonly #refreshTokens = new Map<string, RefreshToken>();
  /** The account of each access token. */
  readonly #accessTokens = new Map<string, string>();
  readonly #usedAccessTokens = new Set<string>();

  constructor(auth: AuthServer, servers: McpServers, store: TokenStore, report: Report) {
    this.#auth = auth;
    this.#servers = servers;
    this.#store = store;
    this.#report = report;
    for (const figure of ['made', 'refreshes', REPLY_CUT, KILLED]) report.count('logins', figure, 0);
  }

  /** Puts a new login in the store, with any further `fields` in its entry. */
  async create(revision: Revision, fields: StoreEntry = {}): Promise<Login> {
    const name = `login-${this.#byName.size + 1}`;
    const login = { name, revision, url: this.#servers.urlOf(revision), account: `${name}/0`, isLost: false };
    this.#byName.set(name, login);
    const tokens = this.#auth.seed(login.account);
    this.issued(tokens);
    await retry(() => this.#store.write(name, { ...tokens, ...fields }));
    return login;
  }

  loginOf(account: string): Login {
    return this.#byName.get(account.split('/')[0]!)!;
  }

  accountOf(refreshToken: string): string {
    return this.#refreshTokens.get(refreshToken)!.account;
  }

  /** Notes that an access token has been used, and gives its account, even if it has expired. */
  sawAccessToken(authorization = ''): string | undefined {
    const token = authorization.replace('Bearer ', '');
    this.#usedAccessTokens.add(token);
    return this.#accessTokens.get(token);
  }

  hasBeenUsed({ account }: Login): boolean {
    return [...this.#usedAccessTokens].some((token) => this.#accessTokens.get(token) === account);
  }

  isSpent(refreshToken: string): boolean {
    return this.#refreshTokens.get(refreshToken)?.rotation !== undefined;
  }

  /** Notes the tokens that the authorization server has just issued. */
  issued({ access_token, refresh_token }: Reply[1], generation = 0): void {
    const account = this.#auth.check(String(access_token))!.user;
    this.#accessTokens.set(String(access_token), account);
    this.#refreshTokens.set(String(refresh_token), { account, generation });
    this.#report.count('logins', generation === 0 ? 'made' : 'refreshes');
  }

  rotated(spent: string, worker: string, [, tokens]: Reply): Rotation {
    const record = this.#refreshTokens.get(spent)!;
    this.issued(tokens, record.generation + 1);
    record.rotation = { worker, accessToken: String(tokens.access_token), at: Date.now() };
    return record.rotation;
  }

  /**
   * A spent token has come again, which revokes its login. That is excused only if what replaced it was never saved,
   * and either the reply was cut or the process that asked had been killed by now.
   */
  async reused(spent: string, wasKilled: (worker: string) => boolean): Promise<void> {
    const { account, generation, rotation } = this.#refreshTokens.get(spent)!;
    const login = this.loginOf(account);
    if (login.isLost) return;
    login.isLost = true;
    const { worker, accessToken, at, replyCut } = rotation!;
    const excuse = replyCut ? REPLY_CUT : wasKilled(worker) && KILLED;
    const stored = this.#refreshTokens.get(await this.#storedToken(login));
    const wasSaved = stored?.account === account && stored.generation > generation;
    // A token is used only once it is saved, unless the store has failed to take it.
    const wasUsedUnsaved = this.#usedAccessTokens.has(accessToken) && at > this.storeFailedUntil;
    if (excuse && !wasSaved && !wasUsedUnsaved) this.#report.count('logins', excuse);
    else this.#report.fail('login', `${account} was revoked: a refresh token that ${worker} had spent came again`);

    const place = this.active.indexOf(login);
    if (place >= 0) this.active[place] = await this.create(login.revision);
  }

  /** Fails if the store has no good refresh token for a login that no process holds any more. */
  async checkStored(login: Login, after: string): Promise<void> {
    const stored = this.#refreshTokens.get(await this.#storedToken(login));
    if (!stored || stored.rotation) this.#report.fail('login', `${login.name} was lost to ${after}`);
  }

  async #storedToken({ name }: Login): Promise<string> {
    return String((await retry(() => this.#store.read(name)))?.refresh_token);
  }
}
