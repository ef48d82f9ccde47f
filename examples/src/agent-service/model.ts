import type { PoolTool } from '@hopwise/mcp-client';

export interface Message {
  role: 'user' | 'assistant' | 'tool';
  text: string;
}

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
}

/**
 * A scripted model: put a call to a real one here, with each tool's `name`, `description` and `inputSchema`. This one
 * calls the tool whose name the user has spelled out, as in "add note: Buy hops", and reports what it said.
 */
export async function askModel(messages: Message[], tools: PoolTool[]): Promise<{ answer: string } | ToolCall> {
  const { role, text = '' } = messages.at(-1) ?? {};
  if (role === 'tool') return { answer: `The tool said: ${text}` };

  const phraseOf = ({ tool }: PoolTool): string => tool.name.toLowerCase().replace(/[\W_]+/g, ' ');
  const chosen = tools.find((tool) => text.toLowerCase().startsWith(phraseOf(tool)));
  if (!chosen) return { answer: tools.length > 0 ? `Try: ${tools.map(phraseOf).join(', ')}.` : 'Connect a server.' };

  const [parameter] = Object.keys(chosen.inputSchema.properties ?? {});
  return { name: chosen.name, args: parameter ? { [parameter]: text.replace(/^[^:]*:?\s*/, '') } : {} };
}
