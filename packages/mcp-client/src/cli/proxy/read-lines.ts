const NEWLINE = 0x0a;
/** How much is kept of each end of a line that is too long. */
const END_BYTES = 1000;

export interface Line {
  /** If the line is too long, only its start and its end, where a JSON-RPC message has its `id`. */
  text: string;
  isTooLong: boolean;
}

/** Splits a stream into lines, in linear time, and holds no more than `maxBytes` of one. */
export async function* readLines(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let bytes = 0;

  function add(part: Buffer): void {
    parts.push(part);
    bytes += part.length;
    if (bytes <= maxBytes) return;
    const kept = Buffer.concat(parts);
    parts = [kept.subarray(0, END_BYTES), kept.subarray(-END_BYTES)];
  }

  function takeLine(): Line {
    const line = { text: Buffer.concat(parts).toString(), isTooLong: bytes > maxBytes };
    parts = [];
    bytes = 0;
    return line;
  }

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield takeLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (bytes > 0) yield takeLine();
}
