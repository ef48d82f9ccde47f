// Only compiled, by types.test.ts.
import type { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { toAiTools } from '@hopwise/frameworks/ai';
import { McpClient, type McpConnection, memoryStore, type PoolUser } from '@hopwise/mcp-client';
import { z } from 'zod';

interface Place {
  city: string;
}
interface Tools {
  weather: { input: Place; output: { celsius: number } };
  now: { input: { zone?: string } };
}
declare const place: Place;
declare const plain: McpClient;
declare const toolbox: FoundryToolbox;
declare const user: PoolUser;
const outputSchema = z.object({ text: z.string() });

const typed = new McpClient<Tools>({ url: 'https://mcp.example.com/mcp' });
const weather = await typed.callTool('weather', place);
if (!weather.isError) weather.structuredContent.celsius satisfies number;
(await typed.callTool('now')).structuredContent satisfies Record<string, unknown> | undefined;
const checked = await typed.callTool('weather', place, { outputSchema });
if (!checked.isError) checked.structuredContent.text satisfies string;
// @ts-expect-error There is no such tool.
await typed.callTool('wether', place);
// @ts-expect-error The argument has another type.
await typed.callTool('weather', { city: 1 });
// @ts-expect-error There is no such argument.
await typed.callTool('now', { city: 'Oslo' });
// @ts-expect-error An argument is required.
await typed.callTool('weather');
[typed, plain, toolbox] satisfies McpConnection[];
typed satisfies McpClient;

await plain.callTool('any');
await plain.callTool<typeof outputSchema>('any', place, { outputSchema });
await plain.getPrompt('any', place);
await toolbox.callTool('any', place);
await user.callTool('server', 'any', place);
// @ts-expect-error A prompt's arguments are strings.
await plain.getPrompt('any', { days: 1 });

for (const tool of [...(await typed.tools()), ...(await user.tools()).tools]) {
  const result = await tool.execute(place, { outputSchema });
  if (!result.isError) result.structuredContent.text satisfies string;
}
for (const tool of await toolbox.tools()) {
  const result = await tool.execute(place, { outputSchema, approved: true });
  if (!result.isError) result.structuredContent.text satisfies string;
  toAiTools([tool, { ...tool, execute: async () => ({ content: [] }) }], { store: memoryStore() });
}
toAiTools((await user.tools()).tools, { callOptions: ({ server }) => ({ meta: { server } }) });
