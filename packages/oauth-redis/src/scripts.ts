import { LEASE_EXPIRY_MS, LONGEST_LEASE_STEP_MS } from '@hopwise/oauth/internal/database';

// The store's Lua scripts. In all of them, an empty string stands for no entry.

/** KEYS: the entry. */
export const GET = `return redis.call('GET', KEYS[1]) or ''`;

/** KEYS: the entry. ARGV: the value expected, the new value, its time to live. */
export const COMPARE_AND_SET = `
  if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
  if ARGV[2] == '' then redis.call('DEL', KEYS[1])
  elseif ARGV[3] == '' then redis.call('SET', KEYS[1], ARGV[2])
  else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
  return 1`;

// For the scripts below, KEYS: the lease, the entry. ARGV: the owner, the length of its lease, whether to take over.

const READ_LEASE = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local owner, left, at = unpack(redis.call('HMGET', KEYS[1], 'owner', 'left_ms', 'at'))
  local taken = owner and owner ~= ARGV[1]`;

const HOLD_LEASE = `
  redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'left_ms', ARGV[2], 'at', now)
  redis.call('PEXPIRE', KEYS[1], ${LEASE_EXPIRY_MS})`;

/** Gives a list of the entry's value if it takes the lease, and otherwise an empty list. */
export const TRY_LEASE: string = `${READ_LEASE}
  if taken then
    left = math.max(0, left - math.max(0, math.min(now - at, ${LONGEST_LEASE_STEP_MS})))
    if left > 0 or ARGV[3] ~= 'true' then
      redis.call('HSET', KEYS[1], 'left_ms', left, 'at', now)
      return {}
    end
  end
  local value = redis.call('GET', KEYS[2]) or ''
  ${HOLD_LEASE}
  return {value}`;

export const RENEW_LEASE: string = `${READ_LEASE}
  if not taken then ${HOLD_LEASE} end`;

export const RELEASE_LEASE = `if redis.call('HGET', KEYS[1], 'owner') == ARGV[1] then redis.call('DEL', KEYS[1]) end`;
