// Which steps run against which server.
import * as servers from './servers.ts';
import { call, restart, tools, wrongApiKey } from './steps/basics.ts';
import { COMMAND_STEPS, callTask } from './steps/commands.ts';
import { editorLogin } from './steps/editor-login.ts';
import { endedLogin } from './steps/ended-login.ts';
import { cookieAffinity, missingErrorPage } from './steps/gateway.ts';
import { HOST_STEPS } from './steps/hosts.ts';
import { fileResults, optionalField, pythonResults } from './steps/models.ts';
import * as oauth from './steps/oauth.ts';
import { formQuestion, urlQuestion } from './steps/questions.ts';
import { shellFromPipe, shellOnTerminal } from './steps/shell.ts';
import type { Step } from './steps/step.ts';
import { manyUsers, oneTimeKeys, renewedToken } from './steps/users.ts';
import type { ServerDefinition } from './support/server.ts';

export interface Row {
  table: string;
  server: ServerDefinition;
  steps: Step[];
}

function table(title: string, rows: [ServerDefinition, Step[]][]): Row[] {
  return rows.map(([server, steps]) => ({ table: title, server, steps }));
}

const firstUse = [oauth.login, oauth.webLogin, editorLogin, oauth.toolsWithLogin, oauth.callWithLogin];
const withRefresh = [...firstUse, oauth.refresh, endedLogin];
const inMemoryOAuth = [...withRefresh, oauth.restartForgetsLogin('LOGIN_REQUIRED'), oauth.logoutRevokes];
const basics = [tools, call, restart];

export const PLAN: Row[] = [
  ...table('With OAuth', [
    [servers.pythonSdkWithOAuth, inMemoryOAuth],
    [servers.fastMcpWithOAuth, inMemoryOAuth],
    [servers.fastMcpOAuthProxy, inMemoryOAuth],
    [servers.betterAuth, [...withRefresh, oauth.restartKeepsLogin, oauth.logoutRevokes]],
    [servers.glewlwyd, [...withRefresh, oauth.restartKeepsLogin, oauth.logoutRevokes]],
    // Its metadata does not list its revocation endpoint.
    [servers.djangoPublic, [...withRefresh, oauth.restartKeepsLogin, oauth.logoutRemoves]],
    [servers.djangoConfidential, [...withRefresh, oauth.restartKeepsLogin, oauth.logoutRemoves]],
    // It answers an unknown token with a 500, which shows neither that a login is needed nor that nothing ran.
    [servers.sdkExample, [...firstUse, oauth.restartForgetsLogin('OUTCOME_UNKNOWN'), oauth.logoutRemoves]],
  ]),
  ...table('Without OAuth', [
    [servers.pythonSdk, basics],
    [servers.sdkV1, basics],
    [servers.sdkV2, basics],
    [servers.everything, basics],
    [servers.everythingOverSse, basics],
    [servers.supergateway, basics],
    [servers.mcpProxy, [...basics, wrongApiKey]],
    [servers.mcpHandler, [...basics, formQuestion, urlQuestion]],
  ]),
  ...table('Identities on one connection', [[servers.pythonSdkWithUsers, [manyUsers, renewedToken, oneTimeKeys]]]),
  ...table('Behind a gateway', [[servers.behindNginx, [missingErrorPage, cookieAffinity]]]),
  ...table('Every tool, under each host', [
    [servers.everything, HOST_STEPS],
    [servers.fastMcp, HOST_STEPS],
  ]),
  ...table('Tools for a model', [
    [servers.pythonSdkForModels, [pythonResults, optionalField]],
    [servers.filesystem, [fileResults]],
  ]),
  ...table('The command', [
    [servers.everything, [...COMMAND_STEPS, callTask, shellFromPipe, shellOnTerminal]],
    [servers.fastMcp, COMMAND_STEPS],
  ]),
];
