#!/usr/bin/env node
// Package managers link a command only if its file exists at install time, and in a fresh clone dist does not.
import '../dist/main.js';
