// How each third-party server starts. Those that are libraries have a small program in python/ or src/programs/.
import { join } from 'node:path';
import { debianPackage, debianRoot } from './support/debian.ts';
import type { RegisteredClient, ServerDefinition } from './support/server.ts';
import { condaPackage, npmFile, npmPackage, PYTHON, systemProgram } from './support/software.ts';
import { root } from './support/system.ts';

type Launch = Pick<ServerDefinition, 'command' | 'ready' | 'env'>;

const API_KEY = 'the-right-key';

const EVERYTHING = npmFile('@modelcontextprotocol/server-everything/dist/index.js');
const EVERYTHING_OVER_STDIO = `"${process.execPath}" "${EVERYTHING}" stdio`;

/** Some programs take no host, and would otherwise listen on every interface. */
const NODE_ON_LOOPBACK = [process.execPath, '--import', import.meta.resolve('@hopwise/testkit/loopback-only')] as const;

function pythonProgram(file: string, ...args: string[]): Launch {
  return {
    command: () => [PYTHON, '-u', '-B', join(root, 'python', file), ...args],
    ready: /Uvicorn running/,
    env: { FASTMCP_CHECK_FOR_UPDATES: 'off' },
  };
}

function nodeProgram(file: string, ...args: string[]): Launch {
  return { command: () => [process.execPath, join(root, 'dist/programs', file), ...args], ready: /listening/ };
}

export const pythonSdk: ServerDefinition = {
  name: 'python-sdk',
  software: [condaPackage('mcp')],
  ...pythonProgram('sdk_server.py'),
};

export const pythonSdkWithOAuth: ServerDefinition = { ...pythonSdk, ...pythonProgram('sdk_server.py', '--oauth') };

export const pythonSdkWithUsers: ServerDefinition = { ...pythonSdk, ...pythonProgram('users_server.py') };

export const pythonSdkForModels: ServerDefinition = { ...pythonSdk, ...pythonProgram('model_server.py') };

/** A gateway can replace only a reply that has not begun, so the server behind it answers in JSON. */
export const behindNginx: ServerDefinition = {
  name: 'nginx',
  software: [systemProgram('nginx', '-v'), condaPackage('mcp')],
  ...pythonProgram('sdk_server.py', '--json'),
};

export const fastMcp: ServerDefinition = {
  name: 'fastmcp',
  software: [condaPackage('fastmcp')],
  ...pythonProgram('fastmcp_server.py'),
  stdioCommand: `FASTMCP_CHECK_FOR_UPDATES=off "${PYTHON}" -B "${root}/python/fastmcp_server.py" --stdio`,
};

export const fastMcpWithOAuth: ServerDefinition = { ...fastMcp, ...pythonProgram('fastmcp_server.py', '--oauth') };

export const fastMcpOAuthProxy: ServerDefinition = {
  ...fastMcp,
  name: 'fastmcp-oauth-proxy',
  ...pythonProgram('fastmcp_server.py', '--oauth-proxy'),
};

export const betterAuth: ServerDefinition = {
  name: 'better-auth',
  software: [npmPackage('better-auth'), npmPackage('@better-auth/mcp')],
  ...nodeProgram('better-auth.js'),
};

export const glewlwyd: ServerDefinition = {
  name: 'glewlwyd',
  // Without dbconfig-no-thanks, a MySQL client would come with it.
  software: [debianPackage('glewlwyd', 'sqlite3', 'dbconfig-no-thanks')],
  ...nodeProgram('glewlwyd.js', debianRoot('glewlwyd')),
};

function django(name: string, client: RegisteredClient): ServerDefinition {
  const software = [condaPackage('django-oauth-toolkit')];
  return { name, software, client, ...pythonProgram('django_server.py', ...Object.values(client)) };
}

export const djangoPublic: ServerDefinition = django('django-public', { clientId: 'hopwise' });

export const djangoConfidential: ServerDefinition = django('django-confidential', {
  clientId: 'hopwise',
  clientSecret: 'a secret: 100% + more',
});

export const mcpHandler: ServerDefinition = {
  name: 'mcp-handler',
  software: [npmPackage('mcp-handler')],
  ...nodeProgram('mcp-handler.js'),
};

export const sdkV1: ServerDefinition = {
  name: 'sdk-v1',
  software: [npmPackage('@modelcontextprotocol/sdk')],
  ...nodeProgram('sdk-sessions.js', 'v1'),
};

export const sdkV2: ServerDefinition = {
  name: 'sdk-v2',
  software: [npmPackage('@modelcontextprotocol/server')],
  ...nodeProgram('sdk-sessions.js', 'v2'),
};

export const sdkExample: ServerDefinition = {
  name: 'sdk-example',
  software: [npmPackage('@modelcontextprotocol/sdk')],
  command: () => [
    ...NODE_ON_LOOPBACK,
    npmFile('@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js'),
    '--oauth',
    '--oauth-strict',
  ],
  ready: /MCP Streamable HTTP Server listening/,
  url: (port) => `http://localhost:${port}/mcp`,
  echo: { tool: 'greet', argument: 'name' },
};

export const everything: ServerDefinition = {
  name: 'everything',
  software: [npmPackage('@modelcontextprotocol/server-everything')],
  command: () => [...NODE_ON_LOOPBACK, EVERYTHING, 'streamableHttp'],
  ready: /listening on port/,
  stdioCommand: EVERYTHING_OVER_STDIO,
};

export const everythingOverSse: ServerDefinition = {
  ...everything,
  name: 'everything-sse',
  command: () => [...NODE_ON_LOOPBACK, EVERYTHING, 'sse'],
  ready: /running on port/,
  url: (port) => `http://127.0.0.1:${port}/sse`,
};

export const mcpProxy: ServerDefinition = {
  name: 'mcp-proxy',
  software: [npmPackage('mcp-proxy')],
  command: (port) => [
    process.execPath,
    npmFile('mcp-proxy/dist/bin/mcp-proxy.mjs'),
    '--host=127.0.0.1',
    `--port=${port}`,
    `--apiKey=${API_KEY}`,
    '--',
    process.execPath,
    EVERYTHING,
    'stdio',
  ],
  ready: /starting server on port/,
  headers: { 'X-API-Key': API_KEY },
};

export const supergateway: ServerDefinition = {
  name: 'supergateway',
  software: [npmPackage('supergateway')],
  command: (port) => [
    ...NODE_ON_LOOPBACK,
    npmFile('supergateway/dist/index.js'),
    `--port=${port}`,
    '--outputTransport=streamableHttp',
    '--stateful',
    '--stdio',
    EVERYTHING_OVER_STDIO,
  ],
  ready: /Listening on port/,
};

/** It speaks only stdio, so a bridge serves it. It may use the temporary folder that it is started in. */
export const filesystem: ServerDefinition = {
  name: 'filesystem',
  software: [npmPackage('@modelcontextprotocol/server-filesystem')],
  command: (port) => [
    process.execPath,
    npmFile('mcp-proxy/dist/bin/mcp-proxy.mjs'),
    '--host=127.0.0.1',
    `--port=${port}`,
    '--',
    process.execPath,
    npmFile('@modelcontextprotocol/server-filesystem/dist/index.js'),
    '.',
  ],
  ready: /starting server on port/,
};
