export type { AccessToken, TokenCredential } from './entra-token.ts';
export type { ApprovalRequest, FoundryToolboxOptions, ToolboxCallOptions } from './foundry-toolbox.ts';
export { FoundryToolbox } from './foundry-toolbox.ts';
export { type InboundHeaders, withFoundryRequest } from './platform-headers.ts';
export type { Skill, SkillSummary } from './skills.ts';
