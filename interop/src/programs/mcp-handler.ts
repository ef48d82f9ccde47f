// mcp-handler with its defaults: revision 2026-07-28, and the older ones without a session.
import { acceptedContent, inputRequired } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'mcp-handler';
import { z } from 'zod';
import { echo, echoTool, origin, serve, textResult } from './serving.ts';

const NAME_FORM = z.object({ name: z.string() });

serve(
  createMcpHandler((server) => {
    server.registerTool('echo', echoTool, echo);

    server.registerTool('ask-name', {}, ({ mcpReq }) => {
      const answer = acceptedContent(mcpReq.inputResponses, 'form', NAME_FORM);
      if (answer) return textResult(`Hello, ${answer.name}`);
      const form = inputRequired.elicit({ message: 'What is your name?', requestedSchema: NAME_FORM });
      return inputRequired({ inputRequests: { form } });
    });

    server.registerTool('link-account', {}, ({ mcpReq }) => {
      const answer = mcpReq.inputResponses?.link;
      if (answer) return textResult(JSON.stringify(answer));
      const link = inputRequired.elicitUrl({ message: 'Link your account.', url: `${origin}/link` });
      return inputRequired({ inputRequests: { link } });
    });
  }),
);
