import { postgresStore } from '@hopwise/oauth-postgres';
import pg from 'pg';
import { runReplica } from '../../oauth/test/replica.mjs';

const [url, connectionString, options] = process.argv.slice(2);
runReplica(url, postgresStore(new pg.Pool({ connectionString, max: 2 }), JSON.parse(options)));
