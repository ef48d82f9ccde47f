import type { Entry } from '../store/entry.ts';
import { isOlderGeneration } from '../store/lineage.ts';
import type { Snapshot } from './find-login.ts';

/** Called with each entry that is read or written. `isOwn` is true for a change that this provider made. */
export type EntryListener = (entry: Entry | undefined, isOwn: boolean) => void;

/** The newest state of a login that this provider has seen or made, by which it tells whether a read is out of date. */
export class KnownEntry {
  readonly #onEntry: EntryListener;
  #snapshot?: Snapshot;
  /** Reads and changes are numbered as they begin, so that a slow read never replaces a later one. */
  #lastNumber = 0;
  #snapshotNumber = 0;
  /** The login that this provider last logged out or replaced, which a rollback of the store must not bring back. */
  #removedLoginId?: string;

  constructor(onEntry: EntryListener) {
    this.#onEntry = onEntry;
  }

  get snapshot(): Snapshot | undefined {
    return this.#snapshot;
  }

  get entry(): Entry | undefined {
    return this.#snapshot?.entry;
  }

  /** Gives the number of a read that begins now. */
  beginRead(): number {
    return ++this.#lastNumber;
  }

  /** Tells whether something that began after this read is known already. */
  isOvertaken(readNumber: number): boolean {
    return readNumber < this.#snapshotNumber;
  }

  /** Tells whether the store has gone back to a state that `ours` replaced. A missing entry is a logout, and stands. */
  isRolledBack({ key, entry }: Snapshot, ours: Snapshot | undefined = this.#snapshot): boolean {
    if (!entry || key !== ours?.key) return false;
    // Without a `server_url`, it is not our old entry: someone has pasted the same token again.
    if (entry.server_url && entry.login_id && entry.login_id === this.#removedLoginId) return true;
    return ours.entry !== undefined && isOlderGeneration(entry, ours.entry);
  }

  adopt(snapshot: Snapshot, { isOwn, readNumber }: { isOwn: boolean; readNumber?: number }): void {
    const before = this.entry?.login_id;
    const after = snapshot.entry?.login_id;
    if (isOwn && before && before !== after) this.#removedLoginId = before;
    if (after === this.#removedLoginId) this.#removedLoginId = undefined;
    this.#snapshot = snapshot;
    this.#snapshotNumber = readNumber ?? ++this.#lastNumber;
    this.#onEntry(snapshot.entry, isOwn);
  }
}
