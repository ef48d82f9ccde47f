/** What a run checks. The last is that the run itself proved something. */
export type Check = 'once' | 'settled' | 'truthful' | 'origin' | 'secret' | 'login' | 'account' | 'user' | 'run';

type Section = 'run' | 'faults' | 'outcomes' | 'answered' | 'logins' | 'credentials';

/** The figures of a run, and every check that failed. */
export class Report {
  readonly violations: string[] = [];
  readonly sections: Record<Section, Map<string, number>> = {
    run: new Map(),
    faults: new Map(),
    outcomes: new Map(),
    answered: new Map(),
    logins: new Map(),
    credentials: new Map(),
  };
  readonly #failure = new AbortController();

  /** Aborts at the first violation, which ends the run. */
  get failed(): AbortSignal {
    return this.#failure.signal;
  }

  count(section: Section, name: string, amount = 1): void {
    this.sections[section].set(name, this.total(section, name) + amount);
  }

  total(section: Section, name: string): number {
    return this.sections[section].get(name) ?? 0;
  }

  fail(check: Check, evidence: string): void {
    this.violations.push(`${check}: ${evidence}`);
    this.#failure.abort();
  }
}
