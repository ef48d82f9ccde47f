// A scripted model. Put a real one here, such as `anthropic(id)` or `openai(id)` from the AI SDK's providers.
import { randomUUID } from 'node:crypto';
import type { LanguageModel } from 'ai';

type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>;
type Request = Parameters<Model['doGenerate']>[0];
type Part = Awaited<ReturnType<Model['doGenerate']>>['content'][number];

/** It calls the tool whose name the user has spelled out, as in "add note: Buy hops", and reports what that said. */
export const model: Model = {
  specificationVersion: 'v3',
  provider: 'example',
  modelId: 'scripted',
  supportedUrls: {},
  async doGenerate(request) {
    const part = report(request) ?? chooseTool(request);
    return {
      content: [part],
      finishReason: { unified: part.type === 'text' ? 'stop' : 'tool-calls', raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
  doStream: () => Promise.reject(new Error('The scripted model does not stream.')),
};

function report({ prompt }: Request): Part | undefined {
  const last = prompt.at(-1);
  const result = last?.role === 'tool' ? last.content.findLast((part) => part.type === 'tool-result') : undefined;
  if (!result) return undefined;
  const { output } = result;
  if (output.type === 'execution-denied') return say('All right, I have not done that.');
  const text = 'value' in output && typeof output.value === 'string' ? output.value : 'Done.';
  if (text.includes('It can be called again.')) return undefined;
  return say(output.type === 'error-text' ? `That did not work. ${text}` : text);
}

function chooseTool({ prompt, tools = [] }: Request): Part {
  const [first] = prompt.findLast((message) => message.role === 'user')?.content ?? [];
  const text = first?.type === 'text' ? first.text : '';
  const lower = text.toLowerCase();
  const offered = tools.filter((tool) => tool.type === 'function');

  const chosen = offered.find(({ name }) => lower.startsWith(phraseOf(name)));
  if (chosen) {
    const [parameter] = chosen.inputSchema.required ?? [];
    const value = text.slice(phraseOf(chosen.name).length).replace(/^\w*:?\s*/, '');
    if (parameter && !value) return say(`Say it like this: "${phraseOf(chosen.name)}: Buy hops".`);
    return call(chosen.name, parameter ? { [parameter]: value } : {});
  }
  // A server that needs a login is one tool, such as notes_login.
  const login = offered.find(({ name }) => !name.includes('__') && lower.includes(name.replace(/s?_login$/, '')));
  return login ? call(login.name, {}) : say(`Try: ${offered.map(({ name }) => phraseOf(name)).join(', ')}.`);
}

function phraseOf(name: string): string {
  const own = name.includes('__') ? name.replace(/^.*?__/, '') : `connect ${name.replace(/_login$/, '')}`;
  return own.toLowerCase().replace(/[\W_]+/g, ' ');
}

function say(text: string): Part {
  return { type: 'text', text };
}

function call(toolName: string, input: object): Part {
  return { type: 'tool-call', toolCallId: randomUUID(), toolName, input: JSON.stringify(input) };
}
