export { McpPool } from './mcp-pool.ts';
export type {
  McpPoolOptions,
  PoolEvent,
  PoolProblem,
  PoolTool,
  PoolTools,
  ServerStatus,
  UserServer,
  UserServerOptions,
} from './options.ts';
export type { PoolUser } from './pool-user.ts';
