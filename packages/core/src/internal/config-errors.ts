import { HopwiseError } from '../errors.ts';

/** Makes a `CONFIG_INVALID` error. `problem` may name a field, but must not quote a value that can be a secret. */
export function invalidConfig(problem: string, advice?: string): HopwiseError {
  return new HopwiseError('CONFIG_INVALID', problem, { advice });
}

/**
 * Makes a `CONFIG_INVALID` error about one option. `problem` continues a sentence that begins with the option's name.
 *
 * @example
 * throw invalidOption('lookup', 'must be a function'); // "lookup" must be a function.
 */
export function invalidOption(option: string, problem: string): HopwiseError {
  return new HopwiseError('CONFIG_INVALID', `"${option}" ${problem}.`, { option });
}
