// Stands in for `taskkill /pid <id> /t /f`, since Wine 8's has no /t. A copy of node.exe is then named taskkill.exe,
// and runs this. Like the real one, it finds the tree only from a root that is still running.
const { execFileSync } = require('node:child_process');
const { openSync, readFileSync } = require('node:fs');

const [root, ...flags] = process.argv.slice(2);
if (flags.join(' ') !== '/t /f') process.exit(1);

// wmic starts a service, which would hold a pipe open.
const listing = `C:\\processes-${process.pid}.txt`;
execFileSync('wmic', ['process', 'get', 'ParentProcessId,ProcessId'], {
  stdio: ['ignore', openSync(listing, 'w'), 'ignore'],
});
const rows: string[][] = [...readFileSync(listing, 'utf16le').matchAll(/(\d+) +(\d+)/g)];

const tree = new Set(rows.filter(([, , id]) => id === root).map(([, , id]) => id));
for (const member of tree) for (const [, parent, id] of rows) if (parent === member) tree.add(id);
for (const id of tree) {
  try {
    process.kill(Number(id));
  } catch {
    // It has ended with its parent.
  }
}
process.exit();
