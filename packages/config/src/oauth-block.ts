import { resolve } from 'node:path';
import { foldName, invalidConfig, isRecord, unknownOption } from '@hopwise/core/internal';
import type { OAuthOptions } from '@hopwise/oauth';
import { asBoolean, asObject } from './entry.ts';
import type { Expander } from './placeholders.ts';

/** What an `oauth` block stands for: the `oauth` option of an `McpClient`. */
export type EntryOAuthOptions = Omit<OAuthOptions, 'url'> & { tokenStorePath?: string };

/** Turns one field of the block into the options that it stands for. */
type Reader = (value: unknown, name: string, earlier: EntryOAuthOptions) => Promise<EntryOAuthOptions>;

const TEXT_OPTIONS = [
  'authorizationServerUrl',
  'authorizationEndpoint',
  'clientId',
  'clientMetadataUrl',
  'clientSecret',
  'deviceAuthorizationEndpoint',
  'redirectUri',
  'tokenEndpoint',
  'trustedIssuer',
] as const;
const WELL_KNOWN = /\/\.well-known\/(?:oauth-authorization-server|openid-configuration)/;

/** Reads an `oauth` block. An unknown field is an error: a misspelled one would put the login somewhere else. */
export async function readOAuthBlock(block: object, expand: Expander, folder: string): Promise<EntryOAuthOptions> {
  const readers = Object.entries(readersFor(expand, folder));
  const settings: EntryOAuthOptions = {};
  for (const [key, value] of Object.entries(block)) {
    const [, read] = readers.find(([name]) => foldName(name) === foldName(key)) ?? [];
    if (!read) throw unknownOption(key, Object.fromEntries(readers.map(([name]) => [name, 'any'])), 'oauth.');
    if (value !== null) Object.assign(settings, await read(value, `oauth.${key}`, settings));
  }
  return settings;
}

function readersFor(expand: Expander, folder: string): Record<string, Reader> {
  async function spaceSeparated(value: unknown, name: string): Promise<string | undefined> {
    const words: string[] = [];
    for (const item of [value].flat()) words.push(await expand.text(item, name));
    return words.join(' ') || undefined;
  }
  const scope: Reader = async (value, name) => ({ scope: await spaceSeparated(value, name) });
  function text(option: string): Reader {
    return async (value, name) => ({ [option]: await expand.text(value, name) });
  }
  function oneOf(option: string, choices: string[]): Reader {
    return async (value, name) => {
      const choice = await expand.text(value, name);
      if (choices.includes(choice)) return { [option]: choice };
      throw invalidConfig(`"${name}" must be one of ${choices.join(', ')}.`);
    };
  }

  return {
    ...Object.fromEntries(TEXT_OPTIONS.map((option) => [option, text(option)])),
    tokenStorePath: async (value, name) => ({ tokenStorePath: resolve(folder, await expand.path(value, name)) }),
    scope,
    scopes: scope,
    resource: async (value, name) => ({ resource: value === false ? value : await expand.text(value, name) }),
    authorizationParams: async (value, name) => ({ authorizationParams: await expand.record(value, name) }),
    tokenParams: async (value, name) => ({ tokenParams: await expand.record(value, name) }),
    clientMetadata: async (value, name) => ({ clientMetadata: asObject(value, name) }),
    dpop: async (value, name) => ({ dpop: asBoolean(value, name) }),
    offlineAccess: async (value, name) => ({ offlineAccess: asBoolean(value, name) }),
    async privateKey(value, name) {
      if (!isRecord(value)) return { privateKey: await expand.text(value, name) };
      const { key = '', kid, certificate } = await expand.record(value, name);
      return { privateKey: { key, kid, certificate } };
    },
    assertionAudience: oneOf('assertionAudience', ['issuer', 'endpoint']),
    bearer: oneOf('bearer', ['access_token', 'id_token']),
    grant: oneOf('grant', ['authorization_code', 'device_code', 'client_credentials']),
    async enabled(value, name) {
      asBoolean(value, name);
      return {};
    },

    // Claude Code's two settings. Its users have registered this very redirect URI with their provider.
    async callbackPort(value, name, { redirectUri }) {
      return { redirectUri: redirectUri ?? `http://localhost:${await expand.text(value, name)}/callback` };
    },
    async authServerMetadataUrl(value, name) {
      const url = await expand.text(value, name);
      if (WELL_KNOWN.test(url)) return { authorizationServerUrl: url.replace(WELL_KNOWN, '') };
      throw invalidConfig(`"${name}" is not a .well-known URL.`, 'Give the issuer as "authorizationServerUrl".');
    },

    // Codex's names.
    callbackUrl: text('redirectUri'),
    authorizationServerIssuer: text('authorizationServerUrl'),

    // Gemini CLI's names.
    issuer: text('authorizationServerUrl'),
    authorizationUrl: text('authorizationEndpoint'),
    tokenUrl: text('tokenEndpoint'),
    async audiences(value, name, { authorizationParams, tokenParams }) {
      const audience = await spaceSeparated(value, name);
      if (!audience) return {};
      return { authorizationParams: { ...authorizationParams, audience }, tokenParams: { ...tokenParams, audience } };
    },
  };
}
