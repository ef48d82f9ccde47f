// Makes one request with Ada's login from a token file, prints the answer or the error's code, and exits at once.
import { OAuthTokenProvider, oauth } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';

const [url, path, json = '{}'] = process.argv.slice(2);
const { closes, ...options } = JSON.parse(json);
const provider = new OAuthTokenProvider({ url, serverName: 'ada', store: fileStore(path), ...options });
const answer = await oauth(provider)(fetch)(url, { method: 'POST' }).then(
  (response) => response.text(),
  (error) => error.code,
);
console.log(answer);
if (closes) await provider.close();
process.exit();
