import { median, medianRatio } from './measure.ts';

/** One row of the table of speed. */
export interface Comparison {
  ours: string;
  job: string;
  /** The peer that took the least CPU time. */
  peer: string;
  oursUs: number;
  peerUs: number;
  /** The peer's CPU time over ours. */
  ratio: number;
  atLeast: number;
}

/** @param samples Each contender's CPU times, where those at one index were taken side by side. */
export function compare(
  row: Pick<Comparison, 'ours' | 'job' | 'atLeast'>,
  peers: readonly string[],
  samples: Record<string, number[]>,
): Comparison {
  const ours = samples[row.ours]!;
  const rows = peers.map((peer) => {
    const theirs = samples[peer]!;
    return { ...row, peer, oursUs: median(ours), peerUs: median(theirs), ratio: medianRatio(theirs, ours) };
  });
  return rows.reduce((worst, each) => (each.ratio < worst.ratio ? each : worst));
}
