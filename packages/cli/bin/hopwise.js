#!/usr/bin/env node
// Package managers link a command only if its file exists at install time, and in a fresh clone dist does not.
import module from 'node:module';

// Node has this from 22.8. It applies only to what is loaded later, so the import is dynamic.
module.enableCompileCache?.();
await import('../dist/main.js');
