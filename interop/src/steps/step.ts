import type { Server } from '../support/server.ts';

/** One cell of the table. Each step makes its own users and clients, so it can also run alone. */
export interface Step {
  /** Its column. Steps share a name where servers differ in what the right outcome is. */
  name: string;
  /** For a step that waits for an expiry. Default: an hour. */
  tokenLifeSeconds?: number;
  /** Rejects if the step fails. */
  run(server: Server): Promise<void>;
}
