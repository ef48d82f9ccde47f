import { HopwiseError } from '@hopwise/core';
import { BRAND, displayUrl } from '@hopwise/core/internal';

/** Makes a `TypeError`, as fetch would throw, that also has the fields of a Hopwise error. */
export function redirectError(from: string | URL, reason: string, advice: string): TypeError {
  const { message, code, problem } = new HopwiseError(
    'REDIRECT_REFUSED',
    `Refused a redirect from ${displayUrl(from)}: ${reason}.`,
    { advice },
  );
  return Object.defineProperty(Object.assign(new TypeError(message), { code, problem, advice }), BRAND, {
    value: true,
  });
}
