/** How thorough a run is. */
export interface Plan {
  /** A quick run has fewer calls and rounds, so its figures are rougher. */
  isQuick: boolean;
}
