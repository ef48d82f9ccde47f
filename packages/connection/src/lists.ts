import { HopwiseError } from '@hopwise/core';
import { stringifyExactJson } from '@hopwise/core/internal';
import { ErrorCode, McpError, type Result } from '@modelcontextprotocol/sdk/types.js';
import { ITEMS_FIELD, type ListMethod, type Params } from './protocol.ts';
import { formatSize, type Settings } from './settings.ts';

const MAX_ITEMS = 500_000;

/** Joins the pages of a list. @throws `LIMIT_EXCEEDED` when they do not end, or are too large together. */
export async function allPages(
  method: ListMethod,
  { server, maxPages, maxMessageBytes }: Settings,
  getPage: (params?: Params) => Promise<Result>,
): Promise<Result> {
  const exceeded = (what: string, option?: string): HopwiseError => {
    const advice = option ? `Raise "${option}".` : "Check the server's paging.";
    return new HopwiseError('LIMIT_EXCEEDED', `${method} on ${server} ${what}.`, { advice, option });
  };
  const field = ITEMS_FIELD[method];
  // A server that has no tools, for one, need not have the method that lists them.
  const emptyIfUnknown = (error: unknown): Result => {
    if (error instanceof McpError && error.code === ErrorCode.MethodNotFound) return { [field]: [] };
    throw error;
  };
  const pages: Result[] = [];
  const cursors = new Set<unknown>();
  let size = 0;
  let items = 0;

  for (let cursor: unknown; ; ) {
    const request = cursor === undefined ? getPage().catch(emptyIfUnknown) : getPage({ cursor });
    const { nextCursor, ...page } = await request;
    pages.push(page);
    if (nextCursor == null) return { ...pages[0], [field]: pages.flatMap((each) => each[field]) };

    size += stringifyExactJson([page, nextCursor]).length;
    items += (page[field] as unknown[]).length;
    if (cursors.has(nextCursor)) throw exceeded('repeats a cursor');
    if (pages.length >= maxPages) throw exceeded(`has over ${maxPages} pages`, 'maxPages');
    if (size > 2 * maxMessageBytes) throw exceeded(`has over ${formatSize(2 * maxMessageBytes)}`, 'maxMessageBytes');
    if (items > MAX_ITEMS) throw exceeded(`has over ${MAX_ITEMS} items`);
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
}
