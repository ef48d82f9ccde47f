// How real servers' forms depart from the specification, which allows one plain type for each field.
import { asArray, isRecord } from '@hopwise/core/internal';
import type { Params } from '../protocol.ts';

/**
 * Returns a form's fields without `null`. Python writes an optional one as `anyOf: [X, null]` with `default: null`.
 * Whatever fits the first branch of a union fits the union, so that branch stands for it.
 */
export function plainFields(fields: Params): Record<string, Params> {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, plainField(Object(field))]));
}

function plainField({ anyOf, ...field }: Params): Params {
  const branch = field.type ? { anyOf } : asArray(anyOf).find((each) => isRecord(each) && each.type !== 'null');
  const merged: Params = { ...Object(branch), ...field };
  merged.type = [merged.type].flat().find((type) => type !== 'null');
  if (Array.isArray(merged.enum)) merged.enum = merged.enum.filter((value) => value !== null);
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value != null));
}

/** Python also allows a list of any strings, where the specification has only a list of choices. */
export function isStringList({ type, items }: Params): boolean {
  return type === 'array' && isRecord(items) && items.type === 'string';
}
