// Usage: npm run example <name> [url]
import { readdirSync } from 'node:fs';

const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith('.js') && file !== 'run.js');
const programs = new Map([
  // It is a package of its own, so that `npm start` does not install its dependencies.
  ['agent-service', '../agent-service/dist/main.js'],
  ...files.map((file) => [file.slice(0, -3), `./${file}`] as const),
]);
const [name = ''] = process.argv.splice(2, 1);
const program = programs.get(name);

if (program) {
  await import(program);
} else {
  console.error(`Usage: npm run example <name> [url]\n\n  ${[...programs.keys()].join('\n  ')}`);
  process.exitCode = 1;
}
