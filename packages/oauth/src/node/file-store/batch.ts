/**
 * Makes concurrent calls for one file share their work. Calls that arrive while `run` is busy with that file form its
 * next batch. None joins a run that has started, since that run may have read the file before the call was made.
 */
export function batchByPath<Item, Result>(
  run: (path: string, items: Item[]) => Promise<Result>,
): (path: string, item: Item) => Promise<Result> {
  const latest = new Map<string, { items: Item[]; result: Promise<Result>; hasStarted: boolean }>();

  return (path, item) => {
    const previous = latest.get(path);
    if (previous && !previous.hasStarted) {
      previous.items.push(item);
      return previous.result;
    }
    const start = async (): Promise<Result> => {
      batch.hasStarted = true;
      try {
        return await run(path, batch.items);
      } finally {
        if (latest.get(path) === batch) latest.delete(path);
      }
    };
    const batch = { items: [item], result: Promise.resolve(previous?.result).then(start, start), hasStarted: false };
    latest.set(path, batch);
    return batch.result;
  };
}
