import type { ServerResponse } from 'node:http';
import type { Reply } from '@hopwise/testkit/auth-server';
import type { McpReceived } from '@hopwise/testkit/mcp-server';
import type { Login, Rotation } from '../checks/logins.ts';
import type { World } from '../world.ts';

/** What every fault can reach. */
export interface Stage extends World {
  /** Gives one of the choices, by the seed. */
  pick: <const T>(choices: readonly T[]) => T;
}

/** An authorized POST to an MCP server: part of a handshake, a call or a cancellation. */
interface RequestScene extends Stage {
  request: McpReceived;
  response: ServerResponse;
  login: Login;
}

/** An authorized tool call, on a live session if it has one. */
interface CallScene extends RequestScene {
  id: number;
  /** Runs the tool, and gives the JSON-RPC answer. */
  run: () => string;
  /** Says how to answer the GET that picks the stream up after this event. */
  onResume: (eventId: string, answer: (response: ServerResponse) => unknown) => void;
}

/** A request with a refresh token that is good. Unless the fault answers it, the server does when the fault ends. */
interface RefreshScene extends Stage {
  response: ServerResponse;
  refreshToken: string;
  /** Spends the refresh token. */
  rotate: () => { rotation: Rotation; reply: Reply };
  login: Login;
  worker: string;
}

/** The moments at which a fault can strike. The last two wait for no request: each has its faults one after another. */
export interface Scenes {
  request: RequestScene;
  call: CallScene;
  sessionCall: CallScene;
  refresh: RefreshScene;
  incident: Stage;
  account: Stage;
}

export type Moment = keyof Scenes;

/** Faults by name, each with how often it comes in a round. Even a run of one round has each at least once. */
export type Faults<Scene> = Record<string, [perRound: number, inject: (scene: Scene) => unknown]>;
