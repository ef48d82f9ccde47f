// Shared by the Hopwise packages. Not public API: it may change in any release.
export { amendError, BRAND } from '../errors.ts';
export { abortable, isPromise, sleep } from './abort.ts';
export { ADDED_HEADERS, type RecordingInit } from './added-headers.ts';
export { discardBody, isReplayable } from './body.ts';
export { callObserver } from './call-observer.ts';
export { invalidConfig, invalidOption } from './config-errors.ts';
export { formatDuration } from './duration.ts';
export { checkHeaders, copyHeaders, type HeaderRecord, type HeaderValues } from './headers.ts';
export { isRecord, parseJson } from './json.ts';
export { onAbort } from './on-abort.ts';
export { quoteServerText, redactor, secretsInRequest } from './redact.ts';
export { acceptRequest } from './request.ts';
export { checkSpelling, foldName } from './spelling.ts';
export { MAX_TIMER_MS, setIoTimeout } from './timer.ts';
export { UNREDACTED } from './unredacted.ts';
export { displayUrl, parseHttpUrl } from './url.ts';
export { type InteractiveInit, USER_INTERACTION, type WaitForUser } from './user-interaction.ts';
