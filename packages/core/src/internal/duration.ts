const UNITS = [
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Writes a duration for a person, such as "0.5 seconds" or "10 minutes". */
export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['second', 1000];
  const format = new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long', maximumSignificantDigits: 3 });
  return format.format(ms / size);
}
