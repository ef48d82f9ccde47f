import { HopwiseError } from '@hopwise/core';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { Params } from './options.ts';
import type { Settings } from './settings.ts';

export const ITEMS_FIELD = {
  'tools/list': 'tools',
  'prompts/list': 'prompts',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
} as const;

export type ListMethod = keyof typeof ITEMS_FIELD;

/** Joins the pages of a list. @throws `LIMIT_EXCEEDED` when they do not end. */
export async function allPages(
  method: ListMethod,
  { server, url, maxPages }: Settings,
  getPage: (params?: Params) => Promise<Result>,
): Promise<Result> {
  const field = ITEMS_FIELD[method];
  const pages: Result[] = [];
  const cursors = new Set<unknown>();
  let cursor: unknown;
  do {
    if (cursors.has(cursor)) {
      throw new HopwiseError('LIMIT_EXCEEDED', `${method} on ${server} repeats a cursor.`, {
        advice: "Check the server's paging.",
        url,
      });
    }
    if (pages.length >= maxPages) {
      throw new HopwiseError('LIMIT_EXCEEDED', `${method} on ${server} has over ${maxPages} pages.`, {
        advice: 'Raise "maxPages".',
        option: 'maxPages',
        url,
      });
    }
    cursors.add(cursor);
    const { nextCursor, ...page } = await getPage(cursor ? { cursor } : undefined);
    pages.push(page);
    cursor = nextCursor;
  } while (cursor);
  return { ...pages[0], [field]: pages.flatMap((page) => page[field]) };
}
