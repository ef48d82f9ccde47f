import { CookieJar } from '../http/cookie-jar.ts';
import { Endpoint } from '../http/endpoint.ts';
import type { McpConnectionOptions } from '../options.ts';
import type { Protocol } from '../protocol.ts';
import type { Settings } from '../settings.ts';
import type { Channel, Inbox } from './channel.ts';
import { HttpSseChannel } from './http-sse.ts';
import { StreamableHttpChannel } from './streamable-http.ts';
import { TransportChannel } from './transport.ts';

export type ChannelFactory = (protocol: Protocol, inbox: Inbox) => Channel;

/** Every handshake gets a fresh channel, so nothing that an old one does late can touch its replacement. */
export function channelFactory(options: McpConnectionOptions, settings: Settings): ChannelFactory {
  if (options.transport) return (_protocol, inbox) => new TransportChannel(options.transport, inbox);
  const endpoint = new Endpoint(options, settings);
  return (protocol, inbox) => {
    const cookies = settings.cookies && new CookieJar(settings.cookies);
    return protocol === 'sse'
      ? new HttpSseChannel(endpoint, inbox, cookies)
      : new StreamableHttpChannel(endpoint, inbox, cookies, protocol);
  };
}
