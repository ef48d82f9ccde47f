export { followRedirects } from './follow-redirects.ts';
export type { FollowRedirectsOptions, Hop } from './options.ts';
