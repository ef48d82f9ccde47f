// Builds the root package, `hopwise`, which is what `npm install <git url>` gives. npm runs this with neither pnpm nor
// the workspace, so each package is compiled alone, and imports between them become relative paths.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';

const manifestOf = (name) => JSON.parse(readFileSync(`packages/${name}/package.json`, 'utf8'));

/** The root's `exports` map `hopwise/oauth/node` to `bundle/entries/oauth/node.js`. This writes a package's such files. */
function writeEntries(name) {
  for (const [subpath, { default: target }] of Object.entries(manifestOf(name).exports ?? {})) {
    if (subpath.startsWith('./internal')) continue;
    const entry = posix.join('bundle/entries', name, subpath);
    const specifier = posix.relative(posix.dirname(entry), posix.join('bundle', name, target));
    mkdirSync(posix.dirname(entry), { recursive: true });
    for (const extension of ['.js', '.d.ts']) writeFileSync(entry + extension, `export * from '${specifier}';\n`);
  }
}

rmSync('bundle', { recursive: true, force: true });
for (const name of readdirSync('packages').filter((name) => !manifestOf(name).private)) {
  const dist = `bundle/${name}/dist`;
  const args = [resolve('scripts/build-package.mjs'), resolve(dist), '--noCheck'];
  execFileSync(process.execPath, args, { cwd: `packages/${name}`, stdio: 'inherit' });
  for (const file of ['package.json', ...manifestOf(name).files.filter((file) => file !== 'dist')]) {
    cpSync(`packages/${name}/${file}`, `bundle/${name}/${file}`, { recursive: true });
  }

  for (const entry of readdirSync(dist, { recursive: true }).filter((entry) => /\.[jt]s$/.test(entry))) {
    const file = posix.join(dist, entry.replaceAll('\\', '/'));
    const linked = readFileSync(file, 'utf8').replace(
      /(?<=(?:from |import |import\()["'])@hopwise\/([\w-]+)([^"']*)/g,
      (_, sibling, subpath) => {
        const target = posix.join('bundle', sibling, manifestOf(sibling).exports[`.${subpath}`].default);
        return posix.relative(posix.dirname(file), target);
      },
    );
    writeFileSync(file, linked);
  }
  writeEntries(name);
}

execFileSync(process.execPath, ['scripts/bundle-command.mjs', 'bundle/cli/dist'], { stdio: 'inherit' });
