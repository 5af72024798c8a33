// A hook of Claude Code's, which by itself denies loops and substitutions even of allowed commands. It allows what
// guarded mode does, and leaves all else to Claude Code's own rules.
import { readFileSync } from 'node:fs';
import { isAllowed, type Guard } from './command-rules';

const guard = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Guard;
const { tool_input: input } = JSON.parse(readFileSync(0, 'utf8')) as { tool_input: { command?: string } };

if (isAllowed(input.command ?? '', guard))
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } }));
