import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageIn } from '@hopwise/connection/content';
import type { ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { EXIT, usage } from '../failure.ts';
import type { Flags } from '../flags.ts';
import { note, warn } from './output.ts';
import { oneLine } from './text.ts';

/** The server chooses the type, so only those that no system would run get their extension. */
const EXTENSIONS = new Map([
  ['application/gzip', 'gz'],
  ['application/json', 'json'],
  ['application/pdf', 'pdf'],
  ['application/zip', 'zip'],
  ['audio/flac', 'flac'],
  ['audio/mp4', 'm4a'],
  ['audio/mpeg', 'mp3'],
  ['audio/ogg', 'ogg'],
  ['audio/wav', 'wav'],
  ['audio/x-wav', 'wav'],
  ['image/gif', 'gif'],
  ['image/jpeg', 'jpg'],
  ['image/png', 'png'],
  ['image/svg+xml', 'svg'],
  ['image/webp', 'webp'],
  ['text/csv', 'csv'],
  ['text/plain', 'txt'],
  ['video/mp4', 'mp4'],
]);

/** Makes the folder of `--save` before a tool runs, so that a bad path costs no result. */
export function prepareSaveFolder({ save }: Flags): void {
  if (save === undefined) return;
  try {
    mkdirSync(save, { recursive: true });
    accessSync(save, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw usage(`Cannot save in ${save} (${code}).`, 'Name a folder that you can write to.');
  }
}

/** Returns a block of content as text. Binary data is described, and with `--save` written to a file. */
export function renderContent(block: ContentBlock, flags: Flags): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `[link: ${oneLine(block.uri)}]`;
    case 'resource': {
      const { resource } = block;
      return 'text' in resource ? resource.text : renderBinary('blob', resource.blob, resource.mimeType, flags);
    }
    default:
      return renderBinary(block.type === 'audio' ? 'audio' : 'image', block.data, block.mimeType, flags);
  }
}

function renderBinary(kind: string, base64: string, label: string | undefined, { save, json }: Flags): string {
  const bytes = Buffer.from(base64, 'base64');
  const mimeType = imageIn(bytes)?.mimeType ?? label;
  const summary = `${oneLine(mimeType ?? 'binary data')}, ${bytes.length} bytes`;
  if (save === undefined) return `[${summary}: add --save <folder> to keep it]`;

  const extension = EXTENSIONS.get(mimeType?.replace(/;.*/s, '').toLowerCase() ?? '') ?? 'bin';
  for (let number = 1; ; number++) {
    const path = join(save, `${kind}-${number}.${extension}`);
    try {
      // Never replaces a file, and follows no link.
      writeFileSync(path, bytes, { flag: 'wx' });
      if (json) note(path, 'saved: ');
      return `[${summary}: saved as ${path}]`;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EEXIST') continue;
      // The tool has run, so the rest of its result is still printed.
      warn(`Cannot write ${path} (${code}).`);
      process.exitCode = EXIT.usage;
      return `[${summary}: not saved]`;
    }
  }
}
