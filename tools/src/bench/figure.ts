/** One row of the report. */
export interface Figure {
  what: string;
  target: string;
  measured: string;
  met: boolean;
}

export const MIB: number = 2 ** 20;

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;
export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
