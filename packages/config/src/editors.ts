// For a program that, like the hopwise command, finds a server by its name and shows it before anything is read or run.
export type { ConfigEntry } from './config-entry.ts';
export type { Entry, LocalEntry, RemoteEntry } from './entry.ts';
export { type FindEntriesOptions, findEntries, settingsFolder } from './find-entries.ts';
export { optionsFor, type Program } from './local-entry.ts';
export { expandPlaceholders, type Sources, type Variables } from './placeholders.ts';
export type { HelperServer, RemoteServer } from './remote-entry.ts';
export { combineRestrictions, type Restrictions } from './restrictions.ts';
