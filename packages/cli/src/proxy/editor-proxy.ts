import { findHopwiseError, HopwiseError } from '@hopwise/core';
import {
  abortable,
  amendError,
  formatDuration,
  isTransient,
  RpcPeer,
  stringifyExactJson,
  withTimeout,
} from '@hopwise/core/internal';
import type { ClientOAuthOptions, ConnectionEvent, OAuthEvent } from '@hopwise/mcp-client';
import { McpClientTransport } from '@hopwise/mcp-client';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { withCommandAdvice } from '../server/advice.ts';
import type { Target } from '../server/find-server.ts';
import { warn } from '../terminal/output.ts';
import { LOGIN_TOOL_NAME, loginTool, MissingLogin } from './missing-login.ts';
import { OutageWatch } from './outage-watch.ts';

/** An editor gives up for good on a server that is slow to start, so the proxy does not wait longer for the handshake. */
const HANDSHAKE_WAIT_MS = 15_000;

/** Codex lists tools only at its start, and waits ten seconds for them. */
const FIRST_LISTING_WAIT_MS = 8000;

/** A probe has the default limit of a call, and not the hour that the transport allows the editor's requests. */
const PROBE_TIMEOUT_MS = 60_000;

const LISTS = ['tools', 'prompts', 'resources'] as const;

/** The requests that an editor sends by itself, because of a capability. It may drop a server that fails one. */
const EMPTY_RESULTS = new Map<string, mcp.Result>([
  ['tools/list', { tools: [] }],
  ['prompts/list', { prompts: [] }],
  ['resources/list', { resources: [] }],
  ['resources/templates/list', { resourceTemplates: [] }],
  ['completion/complete', { completion: { values: [] } }],
  ['logging/setLevel', {}],
]);

/**
 * Wraps the transport for an editor. An editor does not retry a server that has failed, so while the server is down or
 * wants a login, this answers in its place, and tells the editor when that is over.
 */
export class EditorProxy {
  readonly editor: RpcPeer;
  readonly #transport: McpClientTransport;
  /** Speaks to the transport as its host. */
  readonly #upstream: RpcPeer;
  readonly #server: Target;
  readonly #run: Invocation;
  readonly #stop = new AbortController();
  readonly #outage: OutageWatch;
  readonly #login: MissingLogin;
  /** What the editor was told in the handshake, and whether we had to make it up. */
  #declared: { capabilities: mcp.InitializeResult['capabilities']; isStandIn: boolean } | undefined;
  /** The first page of tools as the server last gave it to the editor. */
  #listedTools: string | undefined;
  /** A `logging/setLevel` that was answered in the server's place, and that the server must still get. */
  #pendingLogLevel: mcp.Request | undefined;

  constructor(server: Target, run: Invocation, write: (message: unknown) => Promise<void>) {
    const oauth: ClientOAuthOptions | undefined = server.options.oauth;
    const onOAuthEvent = (event: OAuthEvent): unknown => {
      // Another account may have other tools.
      if (event.type === 'login-changed') this.#outage.check();
      return oauth?.onEvent?.(event);
    };
    this.#transport = new McpClientTransport({
      ...server.options,
      ...(oauth && { oauth: { ...oauth, onEvent: onOAuthEvent } }),
      largeIntegers: 'bigint',
      onEvent: (event) => this.#onEvent(event),
    });
    this.editor = new RpcPeer({
      McpError: mcp.McpError,
      isHost: true,
      deliver: write,
      onRequest: (request, signal) => this.#answer(request, signal),
      onNotification: (notification) => this.#transport.send({ jsonrpc: '2.0', ...notification }),
    });
    this.#upstream = new RpcPeer({
      McpError: mcp.McpError,
      isHost: false,
      // It rejects only once the transport is closed, which has then answered all that was in flight.
      deliver: (message) => this.#transport.send(message as mcp.JSONRPCMessage).catch(() => {}),
      onRequest: (request, signal) => this.editor.request(request, signal),
      onNotification: (notification) => this.editor.notify(notification),
    });
    this.#transport.onmessage = (message) => this.#upstream.receive(message);
    this.#server = server;
    this.#run = run;
    const watch = { onChange: () => this.#announceChange(), signal: this.#stop.signal };
    this.#outage = new OutageWatch({ ...watch, probe: () => this.#probe() });
    this.#login = new MissingLogin({ ...watch, server, onError: (error) => this.#handleError(error) });
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.all([this.#transport.close(), this.#login.close()]);
  }

  async #answer(request: mcp.Request, signal: AbortSignal): Promise<mcp.Result> {
    const { method, params } = request;
    try {
      if (method === 'initialize') return await this.#initialize(request, signal);
      if (method === 'tools/list') return await this.#listTools(request, signal);
      if (method === 'tools/call' && params?.name === LOGIN_TOOL_NAME) return await this.#login.callTool(signal);
      return await this.#forwardOrStandIn(request, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw this.#handleError(error);
    }
  }

  async #initialize(request: mcp.Request, signal: AbortSignal): Promise<mcp.InitializeResult> {
    const problem = `${this.#server.label} did not answer within ${formatDuration(HANDSHAKE_WAIT_MS)}.`;
    const limit = { ms: HANDSHAKE_WAIT_MS, onTimeout: () => new HopwiseError('TIMEOUT', problem) };
    let handshake: mcp.InitializeResult | undefined;
    try {
      // After the limit the handshake itself goes on, and the first probe joins it.
      handshake = (await withTimeout(limit, () => this.#upstream.request(request, signal))) as mcp.InitializeResult;
    } catch (error) {
      if (isTransient(error)) this.#outage.recordOutage();
      else if (!this.#isLoginMissing(error)) throw error;
      this.#handleError(error);
    }
    const result = handshake ?? standInHandshake(this.#server.label, request.params?.protocolVersion);
    const capabilities = { ...result.capabilities };
    for (const list of LISTS) capabilities[list] &&= { ...capabilities[list], listChanged: true };
    this.#declared = { capabilities, isStandIn: !handshake };
    return { ...result, capabilities };
  }

  async #listTools(request: mcp.Request, signal: AbortSignal): Promise<mcp.Result> {
    let page = await this.#forwardOrStandIn(request, signal);
    if (this.#listedTools === undefined && this.#outage.isDown) {
      await abortable(this.#outage.waitUntilUp(FIRST_LISTING_WAIT_MS), signal);
      page = await this.#forwardOrStandIn(request, signal);
    }
    const tools = [...(page as mcp.ListToolsResult).tools];
    if (request.params?.cursor === undefined) {
      this.#listedTools = stringifyExactJson(page.tools);
      // Some servers list their tools to anyone, and want the login only for a call.
      if (await this.#login.isMissing()) tools.push(loginTool(this.#server.label));
    }
    return { ...page, tools };
  }

  async #forwardOrStandIn(request: mcp.Request, signal: AbortSignal): Promise<mcp.Result> {
    const { method, params } = request;
    const emptyResult = EMPTY_RESULTS.get(method);
    if (!emptyResult) return this.#upstream.request(request, signal);

    if (method === 'logging/setLevel') this.#pendingLogLevel = undefined;
    try {
      if (!this.#outage.isDown) return await this.#upstream.request(request, signal);
    } catch (error) {
      const isUnsupported = this.#declared?.isStandIn && toFailure(error).code === mcp.ErrorCode.MethodNotFound;
      if (isUnsupported) return emptyResult;
      // Only the request that the probe repeats shows an outage. Any other may keep failing on a server that is up.
      if (method === 'tools/list' && params?.cursor === undefined && isTransient(error)) this.#outage.recordOutage();
      else if (!this.#isLoginMissing(error)) throw error;
      this.#handleError(error);
    }
    if (method === 'logging/setLevel') this.#pendingLogLevel = request;
    return emptyResult;
  }

  async #probe(): Promise<boolean> {
    const ms = this.#server.options.timeoutMs ?? PROBE_TIMEOUT_MS;
    const onTimeout = (): Error => new HopwiseError('TIMEOUT', `${this.#server.label} did not list its tools.`);
    try {
      const { tools } = await withTimeout({ ms, onTimeout, signals: [this.#stop.signal] }, (signal) =>
        this.#upstream.request({ method: 'tools/list' }, signal),
      );
      // A session can outlive an outage.
      this.#sendPendingLogLevel();
      return this.#listedTools !== undefined && this.#listedTools !== stringifyExactJson(tools);
    } catch (error) {
      if (this.#isLoginMissing(error)) this.#login.recordMissing();
      throw error;
    }
  }

  #onEvent({ type }: ConnectionEvent): void {
    // The server may have been away, and have come back with other tools.
    if (type === 'session-lost' || type === 'stream-reopened') this.#outage.check();
    if (type === 'connected') this.#sendPendingLogLevel();
  }

  #sendPendingLogLevel(): void {
    const request = this.#pendingLogLevel;
    this.#pendingLogLevel = undefined;
    // The server may have no log.
    if (request) this.#upstream.request(request, this.#stop.signal).catch(() => {});
  }

  #announceChange(): void {
    for (const list of LISTS) {
      if (this.#declared?.capabilities[list]) this.editor.notify({ method: `notifications/${list}/list_changed` });
    }
  }

  /** Tells whether the login tool would help. It cannot ask for more scopes, and a machine has no user. */
  #isLoginMissing(error: unknown): boolean {
    const required = findHopwiseError(error, 'LOGIN_REQUIRED');
    return required !== undefined && !required.scopes && this.#server.options.oauth?.grant !== 'client_credentials';
  }

  /** Acts on an error of ours, and logs it to stderr, which editors keep. Returns it with the command's advice. */
  #handleError(error: unknown): unknown {
    let ours = findHopwiseError(withCommandAdvice(error, this.#server, this.#run));
    if (!ours) return error;
    if (isTransient(ours)) this.#outage.check();
    if (this.#isLoginMissing(ours)) {
      this.#login.recordMissing();
      ours = amendError(ours, { advice: `The tool "${LOGIN_TOOL_NAME}" gives a login link. ${ours.advice}` });
    }
    warn(ours.message);
    return ours;
  }
}

/** An editor reads capabilities only once, so this declares all that the server may turn out to have. */
function standInHandshake(label: string, requestedVersion: unknown): mcp.InitializeResult {
  return {
    protocolVersion:
      mcp.SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === requestedVersion) ?? mcp.LATEST_PROTOCOL_VERSION,
    serverInfo: { name: label, version: 'unknown' },
    capabilities: { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} },
  };
}
