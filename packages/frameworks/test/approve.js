// Approves what the conversation in a folder asks, as another replica would, and prints how the turn ended.
import { McpClient } from '@hopwise/mcp-client';
import { APPS } from './apps.js';

const [name, url, folder] = process.argv.slice(2);
const client = new McpClient({ url });
const turn = { tools: await client.tools(), options: { needsApproval: () => true }, wanted: ['pay'], folder };
console.log(JSON.stringify(await APPS[name]({ ...turn, approve: true })));
await client.close();
