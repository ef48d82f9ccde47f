import {
  type InitializeResult,
  LATEST_PROTOCOL_VERSION,
  McpError,
  type Result,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { quote } from '../call/redact.ts';
import type { Params } from '../options.ts';
import { MODERN_VERSION, UNSUPPORTED_VERSION } from '../protocol.ts';
import type { Rpc } from '../rpc/rpc.ts';
import type { Settings } from '../settings.ts';
import { checkResult, protocolError } from './check-result.ts';
import type { Handshake, Revision } from './revision.ts';

/**
 * Revisions up to 2025-11-25: `initialize` starts a session, and messages need no envelope.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle
 */
export class LegacyRevision implements Revision {
  readonly handshakeMethod = 'initialize';
  readonly #rpc: Rpc;
  readonly #settings: Settings;

  constructor(rpc: Rpc, settings: Settings) {
    this.#rpc = rpc;
    this.#settings = settings;
  }

  async handshake(attempt: Attempt): Promise<Handshake> {
    const params = {
      protocolVersion: LATEST_PROTOCOL_VERSION,
      capabilities: this.#settings.capabilities,
      clientInfo: this.#settings.clientInfo,
    };
    const result = (await this.request(attempt, params)) as InitializeResult;
    const { protocolVersion, serverInfo, capabilities, instructions } = result;
    if (protocolVersion === MODERN_VERSION) {
      throw new McpError(UNSUPPORTED_VERSION, `The server speaks ${MODERN_VERSION}. Leave "protocol" unset`);
    }
    if (!SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion)) {
      throw protocolError(attempt, `it chose the unknown revision "${quote(protocolVersion, attempt.call)}"`);
    }
    return { protocolVersion, serverInfo, capabilities, instructions };
  }

  confirmHandshake(call: Call): Promise<void> {
    return this.notify(new Attempt(call, 'notifications/initialized'), undefined);
  }

  async request(attempt: Attempt, params: Params | undefined): Promise<Result> {
    return checkResult(await this.#rpc.request(attempt, params), attempt, 'legacy');
  }

  notify(attempt: Attempt, params: Params | undefined): Promise<void> {
    return this.#rpc.notify(attempt, params);
  }

  streamOpener(): ((call: Call) => Promise<void>) | undefined {
    const { channel } = this.#rpc;
    const { onElicit, onRequest, onNotification } = this.#settings;
    if (!channel.listen || !(onElicit ?? onRequest ?? onNotification)) return undefined;
    return (call) => {
      const attempt = new Attempt(call);
      return this.#rpc.run(attempt, () => channel.listen?.(attempt));
    };
  }
}
