import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, publicPackages, read, root } from './workspace.ts';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  'examples/README.md',
  ...filesIn('docs', '.md'),
  ...publicPackages.map((name) => `packages/${name}/README.md`),
];

/** Gives the package where all that a block imports is installed. The agent service also finds what `examples` has. */
const hostOf = (code) => (/hopwise\/frameworks/.test(code) ? 'packages/frameworks' : 'examples/agent-service');

test.for(['examples/agent-service', 'packages/frameworks'])(
  'the code in the manual type-checks in %s',
  { timeout: 120_000 },
  (host) => {
    const folder = join(root, host, '.cache/manual');
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(join(folder, 'src'), { recursive: true });
    for (const page of pages) {
      for (const [index, [, code]] of [...read(page).matchAll(/^ *```ts\n(.*?)^ *```/gms)].entries()) {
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

test.for(pages)('the links in %s lead somewhere', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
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
