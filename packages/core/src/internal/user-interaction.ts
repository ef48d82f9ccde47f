/** The key in a request's `init` under which its sender says how to wait for the user. Spreading `init` keeps it. */
export const USER_INTERACTION: unique symbol = Symbol.for('hopwise.userInteraction');

/** Waits for the user's answer with the sender's deadline paused. */
export type WaitForUser = <T>(answer: Promise<T>) => Promise<T>;

/** With `null`, no user is waiting for this request (a background stream, for example), so none may be asked. */
export interface InteractiveInit extends RequestInit {
  [USER_INTERACTION]?: WaitForUser | null;
}
