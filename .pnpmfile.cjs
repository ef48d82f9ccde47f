// Under `module: commonjs`, TypeScript 5 does not read `exports`. So each packed manifest also gets the older fields.
function beforePacking(manifest) {
  const { '.': main, ...subpaths } = manifest.exports ?? {};
  const types = Object.entries(subpaths).map(([subpath, target]) => [subpath.slice('./'.length), [target.types]]);
  return {
    ...manifest,
    ...(main && { types: main.types }),
    ...(types.length > 0 && { typesVersions: { '*': Object.fromEntries(types) } }),
  };
}

module.exports = { hooks: { beforePacking } };
