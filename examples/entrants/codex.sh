#!/bin/sh
# Codex CLI as an m2000 entrant. The prompt is on stdin; arguments go to `codex exec`.
set -eu

# Marked before the tool starts, so that the chat of a phase that timed out is resumed too.
started="$HOME/.codex-started-${M2000_CONTEXT:?is set by m2000 run}"
if [ -e "$started" ]; then
    set -- "$@" resume --last
fi
touch "$started"

# m2000 supplies the sandbox. The final `-` reads the prompt from stdin.
exec codex exec --dangerously-bypass-approvals-and-sandbox "$@" -
