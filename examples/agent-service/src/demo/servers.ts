// Stand-ins on loopback for the services that a team would connect to. None of this is part of the agent service.
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { listen } from '@hopwise/testkit/http';
import { serveConsent } from './consent.ts';
import { serveNotes } from './notes.ts';
import { serveReports } from './reports.ts';

export async function startDemoServers(): Promise<AsyncDisposable & Record<'notes' | 'reports', string>> {
  const consent = await listen((request, response) => serveConsent(auth, request, response));
  const auth = await startAuthServer({ metadata: { authorization_endpoint: `${consent.origin}/consent` } });
  const notes = await listen((request, response) => serveNotes(auth, request, response));
  const reports = await listen(serveReports);
  return {
    notes: `${notes.origin}/mcp`,
    reports: `${reports.origin}/mcp`,
    async [Symbol.asyncDispose]() {
      await Promise.all([consent, auth, notes, reports].map((server) => server.close()));
    },
  };
}
