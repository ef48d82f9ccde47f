import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { freePort } from '@hopwise/testkit/http';
import { type Service, type ServiceOptions, startService } from './service.ts';
import type { Software } from './software.ts';
import { temporaryFolder } from './system.ts';

/** How to start a third-party MCP server. */
export interface ServerDefinition extends Pick<ServiceOptions, 'ready' | 'env'> {
  /** Its name in the table, and on the command line. */
  name: string;
  software: Software[];
  command(port: number): ServiceOptions['command'];
  /** Default: `http://127.0.0.1:<port>/mcp`. */
  url?(port: number): string;
  /** The shell command that runs it as a local server. */
  stdioCommand?: string;
  /** What a client must send, such as an API key. */
  headers?: Record<string, string>;
  /** For an issuer that registers no clients. */
  client?: RegisteredClient;
  /** A tool whose result holds the text that it was given. Default: `echo`, with `message`. */
  echo?: { tool: string; argument: string };
}

export interface RegisteredClient {
  clientId: string;
  clientSecret?: string;
}

/** Any client. */
export interface ToolCaller {
  callTool(name: string, args: Record<string, unknown>): Promise<object>;
}

/** A third-party MCP server that runs on loopback. */
export class Server implements AsyncDisposable {
  readonly definition: ServerDefinition;
  readonly port: number;
  readonly url: string;
  readonly echo: { tool: string; argument: string };
  readonly #options: ServiceOptions;
  #service: Service | undefined;

  static async start(definition: ServerDefinition, tokenLifeSeconds = 3600): Promise<Server> {
    const server = new Server(definition, await freePort(), await freePort(), tokenLifeSeconds);
    await server.restart();
    return server;
  }

  private constructor(definition: ServerDefinition, port: number, authPort: number, tokenLifeSeconds: number) {
    this.definition = definition;
    this.port = port;
    this.url = definition.url?.(port) ?? `http://127.0.0.1:${port}/mcp`;
    this.echo = definition.echo ?? { tool: 'echo', argument: 'message' };
    this.#options = {
      command: definition.command(port),
      ready: definition.ready,
      folder: temporaryFolder(),
      env: {
        // server-everything reads the first name, and the others the second.
        PORT: String(port),
        MCP_PORT: String(port),
        MCP_AUTH_PORT: String(authPort),
        TOKEN_LIFE_SECONDS: String(tokenLifeSeconds),
        ...definition.env,
      },
    };
  }

  /** What it has printed since it last started. */
  output(): string {
    return this.#service?.output() ?? '';
  }

  /** How often it has printed this text since it last started. */
  count(text: string): number {
    return this.output().split(text).length - 1;
  }

  /** Kills it, and starts it again on the same ports and in the same folder. */
  async restart(): Promise<void> {
    await this[Symbol.asyncDispose]();
    this.#service = await startService(this.#options);
  }

  /** Calls its echo tool, and checks that the answer belongs to this call. */
  async checkEcho(client: ToolCaller): Promise<void> {
    const message = randomUUID();
    const result = await client.callTool(this.echo.tool, { [this.echo.argument]: message });
    assertSaid(result, message);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#service?.[Symbol.asyncDispose]();
  }
}

/** Checks that a tool succeeded, and that the JSON of its result holds this text. */
export function assertSaid(result: object, expected: string): void {
  const json = JSON.stringify(result);
  assert.ok(!Reflect.get(result, 'isError') && json.includes(expected), `Expected ${expected} in the result: ${json}`);
}
