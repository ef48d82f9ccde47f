import type { ServerResponse } from 'node:http';
import type { Login } from '../checks/logins.ts';

/** A refresh whose token has been spent, and whose reply waits. */
export interface HeldRefresh {
  worker: string;
  login: Login;
  response: ServerResponse;
  /** Sends the reply, unless `response` has been used for something else. */
  reply: () => void;
}

/** Lets one fault at a time take a refresh from the token endpoint, and decide when it gets its reply. */
export class HeldRefreshes {
  #wanted: { accepts: (login: Login) => boolean; take: (refresh: HeldRefresh) => void } | undefined;

  /** Waits for the next refresh of a login that `accepts` picks. This replaces any earlier wait. */
  next(accepts: (login: Login) => boolean): Promise<HeldRefresh> {
    return new Promise((take) => {
      this.#wanted = { accepts, take };
    });
  }

  /** If a fault waits for this refresh, spends its token, and gives a promise of the moment to reply. */
  offer(refresh: Omit<HeldRefresh, 'reply'>, rotate: () => unknown): Promise<void> | undefined {
    const wanted = this.#wanted;
    if (!wanted?.accepts(refresh.login)) return undefined;
    this.#wanted = undefined;
    rotate();
    return new Promise((reply) => wanted.take({ ...refresh, reply }));
  }
}
