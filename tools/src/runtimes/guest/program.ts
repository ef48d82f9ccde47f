// Runs the scenario that SCENARIO describes, and prints its result. It never calls `process.exit`.
import process from 'node:process';
import * as scenarios from './scenarios.ts';

const { name, input } = JSON.parse(String(process.env.SCENARIO));
console.log(JSON.stringify(await Reflect.get(scenarios, name)(input)));
