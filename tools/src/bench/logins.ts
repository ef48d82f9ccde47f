// What logins cost: for one user over time, and for many users at once.
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import type { Worker } from '@hopwise/testkit/worker';
import { type Figure, times, whole } from './figure.ts';
import { type Cost, inTurn, median, medianRatio } from './measure.ts';
import type { Plan } from './plan.ts';
import { start, startServer, urlOf } from './processes.ts';
import type { Counts } from './server-process.ts';
import type { Idle } from './service-process.ts';

const LIFETIME_SECONDS = 3;

export async function measureLogins({ isQuick }: Plan): Promise<Figure[]> {
  const users = isQuick ? 2000 : 10_000;
  return [
    ...(await requestCounts()),
    await idleClients(users),
    ...(await sharedFile(users / 10)),
    ...(hasRedis('own', 'Figures for many users') ? [await manyUsers(users)] : []),
  ];
}

async function startService(server: Worker, users: number, ...storeLocation: string[]): Promise<Worker> {
  const service = await start('service-process.js', await urlOf(server, 'JSON'), ...storeLocation);
  await service.call('logIn', await server.call('seed', users));
  return service;
}

async function requestCounts(): Promise<Figure[]> {
  await using server = await startServer(LIFETIME_SECONDS);
  await using service = await startService(server, 1);
  const countOneCall = async (): Promise<Record<'requests' | 'unauthorized' | 'reads', number>> => {
    const [before, readsBefore] = [await server.call<Counts>('counts'), await service.call<number>('storeReads')];
    await service.call('callAs', 1);
    const after = await server.call<Counts>('counts');
    return {
      requests: after.requests + after.refreshes - before.requests - before.refreshes,
      unauthorized: after.unauthorized - before.unauthorized,
      reads: (await service.call<number>('storeReads')) - readsBefore,
    };
  };
  // A seeded login has no expiry, so it takes one refresh to learn it.
  await server.call('expire');
  await countOneCall();
  const warm = await countOneCall();
  await setTimeout(LIFETIME_SECONDS * 1000);
  const expired = await countOneCall();
  return [
    {
      what: 'Requests, and store reads, in a warm call',
      target: '1 and 0',
      measured: `${warm.requests} and ${warm.reads}`,
      met: warm.requests === 1 && warm.reads === 0,
    },
    {
      what: 'Added requests, and 401s, at a known expiry',
      target: '1 and 0',
      measured: `${expired.requests - 1} and ${expired.unauthorized}`,
      met: expired.requests === 2 && expired.unauthorized === 0,
    },
  ];
}

async function idleClients(users: number): Promise<Figure> {
  await using server = await startServer();
  await using service = await startService(server, users);
  const { bytesEach, handles } = await service.call<Idle>('idle', users);
  return {
    what: "An idle user's client, connected and logged in",
    target: 'under 20 kB, and no socket or timer',
    measured: `${(bytesEach / 1000).toFixed(1)} kB; sockets and timers among ${whole(users)} clients: ${handles}`,
    met: bytesEach < 20_000 && handles === 0,
  };
}

async function sharedFile(users: number): Promise<Figure[]> {
  const alone = await refreshInOneFile(users, 'refreshAll');
  const withCalls = await refreshInOneFile(users, 'callAs');
  const describe = ({ peakMb, seconds }: typeof alone): string =>
    `${whole(peakMb)} MB at most, in ${seconds.toFixed(1)} s`;
  return [
    {
      what: `${whole(users)} logins in one file, all refreshing at once`,
      target: 'under 300 MB',
      measured: describe(alone),
      met: alone.peakMb < 300,
    },
    {
      what: `The same, while ${whole(users)} new clients also connect and call at once`,
      target: 'none',
      measured: describe(withCalls),
      met: true,
    },
  ];
}

async function refreshInOneFile(
  users: number,
  work: 'refreshAll' | 'callAs',
): Promise<{ peakMb: number; seconds: number }> {
  const folder = await mkdtemp(join(tmpdir(), 'hopwise-bench-'));
  try {
    await using server = await startServer();
    await using service = await startService(server, users, join(folder, 'tokens.json'));
    await server.call('expire');
    const { wallUs } = await service.call<Cost>(work, users, users);
    assert.equal((await server.call<Counts>('counts')).refreshes, users);
    return { peakMb: (await service.call<number>('peakBytes')) / 1e6, seconds: (wallUs * users) / 1e6 };
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function manyUsers(users: number): Promise<Figure> {
  const fewUsers = users / 10;
  await using fewRedis = await startRedis();
  await using manyRedis = await startRedis();
  await using server = await startServer();
  await using few = await startService(server, fewUsers, fewRedis.url);
  await using many = await startService(server, users, manyRedis.url);
  // As many calls for each, so that both are as warm.
  for (let round = 0; round < 10; round++) await few.call('callAs', fewUsers);
  await many.call('callAs', users);

  const rounds = await inTurn(5, [few, many], async (service) => {
    await server.call('expire');
    return (await service.call<Cost>('callAs', fewUsers)).wallUs;
  });
  assert.equal((await server.call<Counts>('counts')).refreshes, rounds.flat().length * fewUsers);
  const [fewUs = [], manyUs = []] = rounds;
  const ratio = medianRatio(manyUs, fewUs);
  return {
    what: `A call that refreshes, with ${whole(users)} users on Redis over ${whole(fewUsers)}`,
    target: 'no more, within 10%',
    measured: `${times(ratio)} (${whole(median(manyUs))} and ${whole(median(fewUs))} µs)`,
    met: ratio <= 1.1,
  };
}
