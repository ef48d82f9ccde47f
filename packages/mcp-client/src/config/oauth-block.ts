import { resolve } from 'node:path';
import type { ClientOAuthOptions } from '../options.ts';
import { asBoolean, asObject, fold, invalid } from './fields.ts';
import { Expander } from './placeholders.ts';

/** Turns one field of the block into the options that it stands for. */
type Reader = (value: unknown, name: string) => Promise<ClientOAuthOptions>;

const TEXT_OPTIONS = [
  'authorizationServerUrl',
  'authorizationEndpoint',
  'clientId',
  'clientMetadataUrl',
  'clientSecret',
  'privateKey',
  'redirectUri',
  'tokenEndpoint',
  'trustedIssuer',
] as const;
const WELL_KNOWN = /\/\.well-known\/(?:oauth-authorization-server|openid-configuration)/;

/** Reads an `oauth` block. An unknown field is refused: a misspelled one would put the login somewhere else. */
export async function oauthSettings(block: unknown, expand: Expander, folder: string): Promise<ClientOAuthOptions> {
  const readers = Object.entries(readersFor(expand, folder));
  const settings: ClientOAuthOptions = {};
  for (const [key, value] of Object.entries(asObject(block, 'oauth'))) {
    const [, read] = readers.find(([name]) => fold(name) === fold(key)) ?? [];
    if (!read) throw invalid(`"oauth.${key}" is not a setting. Use ${readers.map(([name]) => name).join(', ')}.`);
    if (value !== null) Object.assign(settings, await read(value, `oauth.${key}`));
  }
  return settings;
}

function readersFor(expand: Expander, folder: string): Record<string, Reader> {
  const scope: Reader = async (value, name) => {
    const scopes: string[] = [];
    for (const item of [value].flat()) scopes.push(await expand.text(item, name));
    return scopes.length ? { scope: scopes.join(' ') } : {};
  };
  const text = (option: string): [string, Reader] => [
    option,
    async (value, name) => ({ [option]: await expand.text(value, name) }),
  ];

  return {
    ...Object.fromEntries(TEXT_OPTIONS.map(text)),
    tokenStorePath: async (value, name) => ({ tokenStorePath: resolve(folder, await expand.path(value, name)) }),
    scope,
    scopes: scope,
    resource: async (value, name) => ({ resource: value === false ? value : await expand.text(value, name) }),
    authorizationParams: async (value, name) => ({ authorizationParams: await expand.record(value, name) }),
    tokenParams: async (value, name) => ({ tokenParams: await expand.record(value, name) }),
    clientMetadata: async (value, name) => ({ clientMetadata: asObject(value, name) }),
    dpop: async (value, name) => ({ dpop: asBoolean(value, name) }),
    async grant(value, name) {
      const grant = await expand.text(value, name);
      if (grant === 'authorization_code' || grant === 'device_code' || grant === 'client_credentials') return { grant };
      throw invalid(`"${name}" must be "authorization_code", "device_code" or "client_credentials".`);
    },
    async enabled(value, name) {
      asBoolean(value, name);
      return {};
    },

    // Claude Code's two settings. Its users have registered this very redirect URI with their provider.
    async callbackPort(value, name) {
      return { redirectUri: `http://localhost:${await expand.text(value, name)}/callback` };
    },
    async authServerMetadataUrl(value, name) {
      const url = await expand.text(value, name);
      if (WELL_KNOWN.test(url)) return { authorizationServerUrl: url.replace(WELL_KNOWN, '') };
      throw invalid(`"${name}" is not a .well-known URL. Give the issuer as "authorizationServerUrl".`);
    },
  };
}
