import { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { failureOf } from '@hopwise/testkit/test-utils';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

const project = 'https://acme.example/api/projects/p';
const whole = 'https://acme.example/whole/mcp?api-version=v2';
const credential = { getToken: async () => ({ token: 't', expiresOnTimestamp: Infinity }) };

function setVariables(variables) {
  for (const [name, value] of Object.entries<string>(variables)) vi.stubEnv(name, value);
}
beforeEach(() => setVariables({ TOOLBOX_ENDPOINT: '', FOUNDRY_PROJECT_ENDPOINT: '', TOOLBOX_NAME: '' }));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.for([
  [{ url: whole }, { TOOLBOX_ENDPOINT: project }, whole],
  [{ url: `${project}/mcp` }, {}, `${project}/mcp?api-version=v1`],
  [{ projectEndpoint: `${project}//`, name: 'a b' }, {}, `${project}/toolboxes/a%20b/mcp?api-version=v1`],
  [{ projectEndpoint: project, name: 'a', version: 3 }, {}, `${project}/toolboxes/a/versions/3/mcp?api-version=v1`],
  [{}, { TOOLBOX_ENDPOINT: whole, FOUNDRY_PROJECT_ENDPOINT: project, TOOLBOX_NAME: 'b' }, whole],
  [{}, { FOUNDRY_PROJECT_ENDPOINT: project, TOOLBOX_NAME: 'b\r' }, `${project}/toolboxes/b/mcp?api-version=v1`],
  [
    { name: 'a' },
    { TOOLBOX_ENDPOINT: whole, FOUNDRY_PROJECT_ENDPOINT: project },
    `${project}/toolboxes/a/mcp?api-version=v1`,
  ],
] as const)('options %j and variables %j give %s', async ([options, variables, expected]) => {
  setVariables(variables);
  const fetch = vi.fn(async (_url) => new Response(null, { status: 403 }));
  await failureOf(new FoundryToolbox({ credential, fetch, ...options }).connect());
  expect(String(fetch.mock.calls[0][0])).toBe(expected);
});

test.for<[object, object, string]>([
  [{}, {}, 'TOOLBOX_ENDPOINT'],
  [{ projectEndpoint: project }, {}, 'TOOLBOX_NAME'],
  [{ url: whole, name: 'a' }, {}, 'not both'],
  [{ url: 'http://acme.example/mcp' }, {}, '"url" must be an https URL'],
  [{}, { TOOLBOX_ENDPOINT: 'acme.example' }, '"TOOLBOX_ENDPOINT"'],
  [{ projectEndpoint: project }, { TOOLBOX_NAME: 'a/b' }, '"TOOLBOX_NAME" must be one path segment'],
  [{ projectEndpoint: project, name: 'a', version: '..' }, {}, '"version" must be one path segment'],
  ...['', '.', '..', 'a/b', 'a\\b', 'a?b', 'a#b', '%2e%2e'].map((name): any => [
    { projectEndpoint: project, name },
    {},
    '"name" must be one path segment',
  ]),
  [{ url: whole, credential: undefined }, {}, '"credential"'],
  [{ url: whole, allowedTools: 'crm___find' }, {}, '"allowedTools"'],
  [{ url: whole, approve: true }, {}, '"approve"'],
  [{ name: 'a' }, { TOOLBOX_ENDPOINT: whole }, 'with no "projectEndpoint", "name"'],
  [{ url: whole, maxSkillBytes: Number.NaN }, {}, '"maxSkillBytes"'],
])('options %j and variables %j are refused', ([options, variables, named]) => {
  setVariables(variables);
  const refusal = { code: 'CONFIG_INVALID', message: expect.stringContaining(named) };
  expect(() => new FoundryToolbox({ credential, ...options })).toThrow(expect.objectContaining(refusal));
});

test('a call has 120 seconds', async () => {
  vi.useFakeTimers();
  const fetch = (_url, { signal }: any) => new Promise<never>((_, reject) => (signal.onabort = reject));
  const failure = failureOf(new FoundryToolbox({ credential, url: whole, fetch }).listTools());
  await vi.advanceTimersByTimeAsync(120_000);
  expect(await failure).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('2 minutes') });
});
