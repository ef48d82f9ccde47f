// What the Node servers share. The runner sets the variables, and counts the lines that they print.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { z } from 'zod';

const port = Number(process.env.MCP_PORT);
export const origin: string = `http://127.0.0.1:${port}`;

type TextResult = { content: { type: 'text'; text: string }[] };

export function textResult(text: string): TextResult {
  return { content: [{ type: 'text', text }] };
}

export const echoTool: { description: string; inputSchema: z.ZodObject<{ message: z.ZodString }> } = {
  description: 'Gives the message back.',
  inputSchema: z.object({ message: z.string() }),
};

export function echo({ message }: { message: string }): TextResult {
  console.log('ran echo');
  return textResult(message);
}

export function serve(handle: (request: Request) => Promise<Response>): void {
  const handler = toNodeHandler({ fetch: handle });
  createServer((request, response) => void handler(request, response)).listen(port, '127.0.0.1', () => {
    console.log(`listening on ${origin}`);
  });
}
