import { assertConfig } from '../config/check-options.ts';
import type { GrantFlow } from '../config/grant-flow.ts';
import type { OAuthOptions } from '../config/options.ts';
import { text } from '../protocol/fields.ts';
import { logInWithCode } from './code.ts';
import { logInOnDevice } from './device.ts';
import { machineFlow } from './machine.ts';
import { redeemRefreshToken } from './refresh.ts';

/** A user's login is the same whichever grant made it: it stores no `grant_type`, and lives on its refresh token. */
const USER_LOGIN: Omit<GrantFlow, 'logIn'> = {
  needsUser: true,
  keyParts: [undefined, undefined],
  owns: (entry) => !entry.grant_type,
  renew: redeemRefreshToken,
};

/** Gives the flow for the `grant` option. @throws `CONFIG_INVALID` if it is not a grant that these options can run. */
export function pickGrant({
  grant = 'authorization_code',
  clientId,
  clientSecret,
  privateKey,
}: OAuthOptions): GrantFlow {
  switch (grant) {
    case 'authorization_code':
      return { ...USER_LOGIN, handlerMethod: 'authorize', logIn: logInWithCode };
    case 'device_code':
      return { ...USER_LOGIN, handlerMethod: 'showCode', logIn: logInOnDevice };
    case 'client_credentials':
      assertConfig(
        clientSecret || privateKey,
        'The client_credentials grant needs "clientId", and "clientSecret" or "privateKey".',
      );
      return machineFlow(clientId);
    default:
      assertConfig(
        typeof grant?.assertion === 'function' || text(grant?.assertion),
        `"grant" must be 'authorization_code', 'device_code', 'client_credentials' or { assertion }.`,
      );
      return machineFlow(clientId, grant.assertion);
  }
}
