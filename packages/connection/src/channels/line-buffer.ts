const NEWLINE = 0x0a;

/** Splits a stream of bytes into lines, in time that is linear in their length. */
export class LineBuffer {
  readonly #maxBytes: number;
  #chunks: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /**
   * Gives the lines that `chunk` completes. A line over the limit is given as `null`, at once, and its rest is skipped.
   */
  push(chunk: Buffer): (string | null)[] {
    const lines: (string | null)[] = [];
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      const wasWithinLimit = this.#bytes <= this.#maxBytes;
      this.#bytes += end - start;
      if (this.#bytes <= this.#maxBytes) {
        this.#chunks.push(chunk.subarray(start, end));
        if (newline !== -1) lines.push(Buffer.concat(this.#chunks).toString());
      } else if (wasWithinLimit) {
        this.#chunks = [];
        lines.push(null);
      }
      if (newline !== -1) [this.#chunks, this.#bytes] = [[], 0];
      start = end + 1;
    }
    return lines;
  }
}
