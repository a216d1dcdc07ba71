#!/bin/sh
# Claude Code as an m2000 entrant. The prompt is on stdin; arguments go to `claude`.
set -eu

# Marked before the tool starts, so that the chat of a phase that timed out is resumed too.
started="$HOME/.claude-started-${M2000_CONTEXT:?is set by m2000 run}"
if [ -e "$started" ]; then
    set -- --continue "$@"
fi
touch "$started"

exec claude --print --permission-mode acceptEdits --allowedTools Bash "$@"
