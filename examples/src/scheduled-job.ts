// A job with no user and no browser. For a real server, set ISSUER, CLIENT_ID and CLIENT_SECRET.
import { McpClient } from '@hopwise/mcp-client';
import { oauthServer } from './support/servers.ts';
import { namesOf } from './support/text.ts';

const { CLIENT_ID: clientId = 'nightly-job', CLIENT_SECRET: clientSecret = 'example-secret' } = process.env;

await using server = await oauthServer({
  clients: [
    { client_id: clientId, client_secret: clientSecret, grant_types: ['client_credentials'], response_types: [] },
  ],
});
await using client = new McpClient({
  url: server.url,
  // The secret goes only to an issuer that is named here, whichever one the server asks for.
  oauth: { grant: 'client_credentials', authorizationServerUrl: server.issuer, clientId, clientSecret },
});

console.log(`first run: ${namesOf((await client.listTools()).tools)}`);
// A machine has no refresh token. When its token expires, the client asks for a new one.
await server.expireTokens();
console.log(`later run: ${namesOf((await client.listTools()).tools)}`);
