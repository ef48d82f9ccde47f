// The client under test. The suite starts it once for each scenario, and it uses only the public API.
import {
  type ClientOAuthOptions,
  type CodeFlow,
  enterpriseAssertion,
  findHopwiseError,
  isHopwiseError,
  McpClient,
  memoryStore,
} from '@hopwise/mcp-client';
import { REFUSALS } from './scenarios.ts';

type Args = Record<string, unknown>;
type Context = Partial<Record<`${string}_${string}` | 'issuer', string>> & {
  toolCalls?: { name: string; arguments: Args }[];
};

const url = String(process.argv.at(-1));
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
const context: Context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

/** The suite's authorization endpoint redirects at once, so one fetch plays the browser. */
async function authorize(flow: CodeFlow): Promise<void> {
  const response = await fetch(await flow.begin('http://localhost:3000/callback'), { redirect: 'manual' });
  await flow.complete(String(response.headers.get('location')));
}

function grant(): ClientOAuthOptions['grant'] {
  const { valid_jwt, idp_token_endpoint: tokenEndpoint, idp_id_token: idToken = '', idp_client_id = '' } = context;
  if (valid_jwt) return { assertion: valid_jwt };
  if (tokenEndpoint) return { assertion: enterpriseAssertion({ tokenEndpoint, idToken, clientId: idp_client_id }) };
  return scenario.startsWith('auth/client-credentials') ? 'client_credentials' : undefined;
}

async function useSkills(client: McpClient): Promise<void> {
  const [listed] = await client.listSkills();
  if (scenario.endsWith('no-prefetch')) return;
  // The suite takes the read of a second file for a sign that the skill was accepted.
  const skill = await client.readSkill(String(listed?.name));
  await skill.readFile('references/FORMS.md');
}

async function exercise(client: McpClient): Promise<void> {
  await client.connect();
  if (scenario === 'initialize') return;
  if (scenario.startsWith('sep-2640')) return useSkills(client);
  const { tools } = await client.listTools();
  if (scenario === 'json-schema-ref-no-deref') return;

  const args = { a: 2, b: 3, ...(scenario.startsWith('json-schema') && { schema: tools[0]?.inputSchema }) };
  const calls = context.toolCalls ?? tools.map(({ name }) => ({ name, arguments: args }));
  await Promise.all(calls.map((call) => client.callTool(call.name, call.arguments)));

  if (scenario !== 'http-standard-headers') return;
  for (const { uri } of (await client.listResources()).resources) await client.readResource(uri);
  for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt(name);
}

/** The suite gives a machine its credentials and not their issuer, so this learns it as a user would: from the error. */
async function issuerOf(oauth: ClientOAuthOptions): Promise<string | undefined> {
  if (context.issuer || !(oauth.clientSecret || oauth.grant)) return context.issuer;
  await using probe = new McpClient({ url, oauth });
  return await probe.login().then(
    () => undefined,
    (error: unknown) => findHopwiseError(error, 'CONFIG_INVALID')?.issuer,
  );
}

const oauth: ClientOAuthOptions = {
  store: memoryStore(),
  login: { authorize },
  grant: grant(),
  clientId: context.client_id,
  clientSecret: context.client_secret,
  privateKey: context.private_key_pem,
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  dpop: scenario.startsWith('auth/dpop') || undefined,
};

await using client = new McpClient({
  url,
  // Finding the protocol starts with `initialize`, which some of the 2026-07-28 mocks accept and then count as a fault.
  protocol: process.env.MCP_CONFORMANCE_PROTOCOL_VERSION === '2026-07-28' ? '2026-07-28' : 'auto',
  onElicit: () => ({ action: 'accept', content: {} }),
  oauth: scenario.startsWith('auth/') && { ...oauth, authorizationServerUrl: await issuerOf(oauth) },
});

const refusal = REFUSALS[scenario];
try {
  await exercise(client);
  if (refusal) throw new Error(`The client went on where it should have raised ${refusal}.`);
} catch (error) {
  if (!refusal || !isHopwiseError(error, refusal)) throw error;
}
