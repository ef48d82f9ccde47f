import type { Channel, Inbox } from '../channels/channel.ts';
import { HttpSseChannel } from '../channels/http-sse.ts';
import { StreamableHttpChannel } from '../channels/streamable-http.ts';
import { TransportChannel } from '../channels/transport.ts';
import { CookieJar } from '../http/cookie-jar.ts';
import { Endpoint, type SendHttp } from '../http/endpoint.ts';
import type { McpConnectionOptions, ServerInfo } from '../options.ts';
import type { Protocol } from '../protocol.ts';
import type { Settings } from '../settings.ts';

/** The server, as all the identities of a connection know it. */
export interface Remote extends Pick<Settings, 'server'> {
  /** Every handshake gets a fresh channel, so nothing that an old one does late can touch its replacement. */
  newChannel: (protocol: Protocol, inbox: Inbox) => Channel;
  /** The whole URL, if it has one. */
  href?: string;
  /** What the latest handshake found. That there was one shows that the server exists. */
  lastInfo?: ServerInfo;
}

export function createRemote(options: McpConnectionOptions, settings: Settings): Remote {
  const { server } = settings;
  if (options.transport) return { server, newChannel: (_, inbox) => new TransportChannel(options.transport, inbox) };

  const endpoint = new Endpoint(options);
  const newChannel: Remote['newChannel'] = (protocol, inbox) => {
    const cookies = new CookieJar(settings.cookies);
    const send: SendHttp = (attempt, request) => endpoint.send(attempt, request, cookies);
    return protocol === 'sse' ? new HttpSseChannel(send, inbox) : new StreamableHttpChannel(send, inbox, protocol);
  };
  return { server, newChannel, href: new URL(options.url).href };
}
