import { type Consent, HopwiseError } from '@hopwise/core';
import { asArray, isRecord, parseJson } from '@hopwise/core/internal';
import { quoteServerText, UNREDACTED } from '@hopwise/core/internal/http';
import { McpError } from '@modelcontextprotocol/sdk/types.js';

/** What one tool source said. */
interface SourceReport {
  source: string | undefined;
  code: string;
  message: string;
}

/**
 * Only these codes, or this opening, can mean consent. Other errors quote the tool name that was asked for, so a model
 * that was told to could plant a link in them.
 */
const SOURCE_CODES = [-32006, -32007];
const FAILED_SOURCES = /^[a-z/]+ failed for \d+ tool source/;
const BROKEN_CONNECTION = /^(Connection resolution failed for|Authentication failed when connecting to) /;
const CONSENT_LINK = /^(?:User consent is required\. Please visit: )?(https:\/\/\S+)$/i;

/**
 * Turns a JSON-RPC error about a tool source into `CONSENT_REQUIRED` or `TOOL_SOURCE_FAILED`, and leaves others alone.
 * The original never becomes the cause, since its text may hold a consent link.
 *
 * @param calledSource The source of the tool that was called, for errors that do not name one.
 */
export function classifySourceError(error: unknown, calledSource?: string): unknown {
  if (!(error instanceof McpError)) return error;
  const reports = readReports(error.code, error.message, calledSource);
  if (reports.length === 0) return error;

  // The message has the values of our headers blanked out, which would break a link that holds one.
  const unredacted = Reflect.get(error, UNREDACTED) ?? error.message;
  const consents = readReports(error.code, unredacted, calledSource).flatMap(consentOf);
  const failed = reports.filter((report) => consentOf(report).length === 0);
  const failedNames = failed.map(({ source }) => nameOf(source)).join(' and ');
  const failures = failed.length > 0 ? `Foundry reports a failure of ${failedNames}.` : '';
  const serverText = failed.map(({ code, message }) => withoutLinks(`${code} ${message}`)).join('; ') || undefined;
  if (consents.length === 0) {
    const advice = 'Check its connection in the Foundry project.';
    return new HopwiseError('TOOL_SOURCE_FAILED', failures, { serverText, advice, mayHaveRun: true });
  }
  const sources = reports.flatMap(consentOf).map(({ source }) => nameOf(source));
  const problem = `The user must consent to ${sources.join(' and ') || nameOf(undefined)}. ${failures}`.trim();
  const advice = 'Show them, and nobody else, the links in "consents", then try again.';
  // Foundry asks for consent before it calls the source.
  return new HopwiseError('CONSENT_REQUIRED', problem, { serverText, advice, consents, mayHaveRun: false });
}

function readReports(rpcCode: number, text: string, source: string | undefined): SourceReport[] {
  const message = text.replace(/^(MCP error -?\d+: )+/, '').trim();
  const whole = { source, code: String(rpcCode), message };
  const isAboutSources = SOURCE_CODES.includes(rpcCode) || FAILED_SOURCES.test(message);
  if (!isAboutSources) return BROKEN_CONNECTION.test(message) ? [whole] : [];
  if (consentLink(message)) return [{ ...whole, code: 'CONSENT_REQUIRED' }];

  // A failed listing is prose, and then a JSON report of each source that failed.
  const envelope = parseJson(message.slice(message.search(/\{\s*"errors"/), message.lastIndexOf('}') + 1));
  const entries = asArray(Object(envelope).errors).filter(isRecord);
  if (entries.length === 0) return [whole];
  return entries.map(({ name, error }) => {
    const { code, message } = isRecord(error) ? error : {};
    return { source: asText(name), code: asText(code) ?? 'no code', message: asText(message) ?? '' };
  });
}

function consentOf({ source, code, message }: SourceReport): Consent[] {
  const url = code === 'CONSENT_REQUIRED' ? consentLink(message) : undefined;
  if (!url) return [];
  return [source === undefined ? { url } : { source, url }];
}

function consentLink(message: string): string | undefined {
  const link = CONSENT_LINK.exec(message.trim())?.[1];
  return link && URL.canParse(link) ? link : undefined;
}

function nameOf(source: string | undefined): string {
  return source === undefined ? 'a tool source' : `the tool source ${JSON.stringify(withoutLinks(source))}`;
}

/** Returns one short line. Any link is left out, since it may be a consent link in a shape that we do not know. */
function withoutLinks(text: string): string {
  return quoteServerText(text.slice(0, 2000).replace(/\w+:[\\/]+\S+/g, '<link>'), []);
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
