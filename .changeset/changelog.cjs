// Writes a changeset as it is. The default also writes commit hashes, and a line for each change of a dependency.
exports.getReleaseLine = async ({ summary }) => `- ${summary.replace(/\n(?=.)/g, '\n  ')}\n`;

// All the packages share one version, so this would always say the same.
exports.getDependencyReleaseLine = async () => '';
