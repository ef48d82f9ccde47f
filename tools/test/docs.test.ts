import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, manifestOf, publicPackages, read, root } from './workspace.ts';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'FORMATS.md',
  'SECURITY.md',
  'examples/README.md',
  'interop/README.md',
  ...filesIn('docs', '.md'),
  ...publicPackages.map((name) => `packages/${name}/README.md`),
];

const snippetsOf = (page) =>
  [...read(page).matchAll(/^ *```(ts|js)\n(.*?)^ *```/gms)].map(([, language, code]) => ({ language, code }));

const proseOf = (page) => read(page).replace(/^ *```.*?^ *```/gms, '');

const linksOf = (page) => [...proseOf(page).matchAll(/\]\(([^)]+)\)/g)].map(([, target]) => target);

/** Returns the anchors that GitHub makes of a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** Returns the package where all that a block imports is installed. The agent service also finds what `examples` has. */
const hostOf = (code) => (/hopwise\/frameworks/.test(code) ? 'packages/frameworks' : 'examples/agent-service');

test.for(['examples/agent-service', 'packages/frameworks'])(
  'the code in the manual type-checks in %s',
  { timeout: 120_000 },
  (host) => {
    const folder = join(root, host, '.cache/manual');
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(join(folder, 'src'), { recursive: true });
    for (const page of pages) {
      // JavaScript is checked as TypeScript, which is the stricter of the two.
      for (const [index, { code }] of snippetsOf(page).entries()) {
        if (hostOf(code) !== host) continue;
        writeFileSync(join(folder, 'src', `${page.replace(/\W/g, '-')}-${index + 1}.ts`), `${code}export {};\n`);
      }
    }
    const compilerOptions = {
      noEmit: true,
      declaration: false,
      isolatedDeclarations: false,
      noUnusedLocals: false,
      paths: { hopwise: [join(root, 'packages/mcp-client/dist/index.d.ts')] },
    };
    writeFileSync(
      join(folder, 'tsconfig.json'),
      JSON.stringify({ extends: join(root, 'tsconfig.base.json'), compilerOptions }),
    );
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', folder], { encoding: 'utf8' });
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  },
);

test.for(pages)('the code in %s can be pasted', { timeout: 60_000 }, (page) => {
  for (const { language, code } of snippetsOf(page)) {
    expect(code).not.toMatch(/^\s*(export )?declare /m);
    if (language !== 'js') continue;
    // A later Node than 20 would parse this.
    expect(code).not.toMatch(/^\s*(await )?using /m);
    const { stderr } = spawnSync(process.execPath, ['--input-type=module', '--check'], {
      input: code,
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
  }
});

test.for(pages)('the links in %s lead somewhere', (page) => {
  const isBroken = (link) => {
    const [path, anchor] = link.split('#');
    const target = path ? normalize(join(dirname(page), path)) : page;
    if (!existsSync(join(root, target))) return true;
    return anchor !== undefined && !anchorsOf(target).includes(anchor);
  };
  expect(linksOf(page).filter((link) => !/^https?:/.test(link) && isBroken(link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(filesIn('docs', '.md')));
});

/** Returns a package and all those of ours that it needs. */
function withDependencies(name) {
  const ours = Object.keys(manifestOf(name).dependencies ?? {}).filter((other) => other.startsWith('@hopwise/'));
  return [name, ...ours.flatMap((other) => withDependencies(other.replace('@hopwise/', '')))];
}

test.for(publicPackages)('the README of %s stands alone in its tarball', (name) => {
  const page = `packages/${name}/README.md`;
  const text = read(page);
  // The tarball has no other page, and the repository has no public URL.
  expect(linksOf(page)).toEqual([]);
  expect(text).toMatch(/^## Install$.*^## Example\n\n```.*^## Limits$/ms);
  expect(existsSync(join(root, /`(docs\/[\w-]+\.md)`/.exec(text)[1]))).toBe(true);

  // No registry has our packages, so the command must name each one that is needed.
  const installed = /^npm install .*\/hopwise-\{?([a-z,-]+)\}?-\[0-9\]\*\.tgz$/m.exec(text)[1].split(',');
  expect(new Set(installed)).toEqual(new Set(withDependencies(name)));
  const imported = [...text.matchAll(/from '@hopwise\/([\w-]+)/g)].map(([, other]) => other);
  expect(installed).toEqual(expect.arrayContaining(imported));
});

test('the errors page lists every code', () => {
  const codes = (text, pattern) => [...text.matchAll(pattern)].map(([, code]) => code);
  expect(new Set(codes(read('docs/errors.md'), /^\| `([A-Z_]+)` \|/gm))).toEqual(
    new Set(codes(read('packages/core/src/errors.ts'), /^ {2}\| '([A-Z_]+)'/gm)),
  );
});

test.for(publicPackages)('every export of %s has a doc comment', (name) => {
  const files = filesIn(`packages/${name}/src`, '.ts');
  const entries = files.filter((file) => /src.(node.)?index\.ts$/.test(file)).map(read);
  const exported = new Set(entries.join().match(/\w+(?=,|\s*\})/g));
  const bare = files.flatMap((file) => [
    ...read(file).matchAll(/(?<!\*\/\n)^export (?:async )?(?:function|class|interface|type|const) (\w+)/gm),
  ]);
  expect(bare.map(([, declared]) => declared).filter((declared) => exported.has(declared))).toEqual([]);
});
