import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { filesIn, manifestOf, publicPackages, read, root } from './workspace.ts';

/** What each package may import, beside whatever those may. */
const STANDS_ON = {
  core: [],
  redirects: ['core'],
  'origin-headers': ['redirects'],
  'undici-fetch': ['redirects'],
  oauth: ['redirects'],
  'oauth-redis': ['oauth'],
  'oauth-postgres': ['oauth'],
  connection: ['origin-headers'],
  config: ['oauth'],
  'mcp-client': ['config', 'connection', 'undici-fetch'],
  cli: ['mcp-client'],
  'foundry-toolbox': ['connection'],
  frameworks: ['connection'],
};
const below = (name) => STANDS_ON[name].flatMap((lower) => [`@hopwise/${lower}`, ...below(lower)]);

function importedBy(name) {
  const source = filesIn(`packages/${name}/src`, '.ts').map(read).join('\n');
  const specifiers = source.matchAll(/(?:^(?:import|export|\}) .*from |import\()'((?:@[\w-]+\/)?[\w-][\w.-]*)[/']/gm);
  return [...new Set([...specifiers].map(([, specifier]) => specifier))];
}

/** Bundles for a platform with no Node built-ins, so an import of one fails. */
async function bundle(contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: `${root}/examples` },
    platform: 'neutral',
    mainFields: ['module', 'main'],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  const libraries = Object.keys(metafile.inputs).flatMap((input) => /.*node_modules\/([^/]+)/.exec(input)?.[1] ?? []);
  return { gzippedBytes: gzipSync(outputFiles[0].contents).length, libraries };
}

test.for(publicPackages)('%s imports only from the packages below it', (name) => {
  const ours = importedBy(name).filter((specifier) => specifier.startsWith('@hopwise/'));
  expect(ours.filter((specifier) => !below(name).includes(specifier))).toEqual([]);
});

test.for(publicPackages)('%s declares each package that it imports', (name) => {
  const { dependencies, peerDependencies } = manifestOf(name);
  const declared = { ...dependencies, ...peerDependencies };
  expect(importedBy(name).filter((specifier) => !(specifier in declared))).toEqual([]);
});

test('the root package, which a git install gives, has the dependencies of all the others', () => {
  const all = publicPackages.flatMap((name) => Object.entries(manifestOf(name).dependencies ?? {}));
  const thirdParty = Object.fromEntries(all.filter(([name]) => !name.startsWith('@hopwise/')));
  expect(JSON.parse(read('package.json')).dependencies).toEqual(thirdParty);
});

test('the root package has the peer dependencies that mcp-client cannot do without', () => {
  const manifests = ['@hopwise/mcp-client', ...below('mcp-client')].map((name) => manifestOf(name.split('/')[1]));
  const required = manifests.flatMap(({ peerDependencies = {}, peerDependenciesMeta = {} }) =>
    Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional),
  );
  const { dependencies, peerDependencies } = JSON.parse(read('package.json'));
  expect(required.filter((name) => !(name in { ...dependencies, ...peerDependencies }))).toEqual([]);
});

test('importing mcp-client does not load undici', () => {
  const program = `await import('@hopwise/mcp-client');
    const { cache } = (await import('node:module')).createRequire(import.meta.url);
    const hasUndici = () => Object.keys(cache).some((file) => /node_modules.undici\\b/.test(file));
    const before = hasUndici();
    await import('@hopwise/undici-fetch');
    console.log(JSON.stringify([before, hasUndici()]));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', program], { cwd: `${root}/tools` });
  expect(JSON.parse(String(output))).toEqual([false, true]);
});

test('redirects and origin-headers need no library, and stay under 4.5 kB minified and gzipped', async () => {
  const result = await bundle("export * from '@hopwise/redirects'; export * from '@hopwise/origin-headers'");
  expect(result.libraries).toEqual([]);
  expect(result.gzippedBytes).toBeLessThan(4500);
});

test('code that can run on workerd lets go of a timer only through unrefTimer', () => {
  const files = publicPackages
    .filter((name) => name !== 'cli')
    .flatMap((name) => filesIn(`packages/${name}/src`, '.ts'));
  const portable = files.filter((file) => !/src.node./.test(file));
  expect(portable.filter((file) => /(?<!socket)\.unref\(/.test(read(file)))).toEqual([]);
});

test("oauth's root entry needs no Node built-in and no MCP SDK", async () => {
  const { libraries } = await bundle("export * from '@hopwise/oauth'");
  expect(libraries.sort()).toEqual(['dpop', 'ipaddr.js', 'oauth4webapi']);
});

test('the command uses the shared kit, and the other packages only through their public entries', () => {
  const source = filesIn('packages/cli/src', '.ts').map(read).join('\n');
  expect(source.match(/@hopwise\/(?!core\/)[\w-]+\/internal|\.\.\/[\w-]+\/src\//g)).toBeNull();
});
