#!/bin/sh
# Gemini CLI as an m2000 entrant. The prompt is on stdin; arguments go to `gemini`.
set -eu

# Marked before the tool starts, so that the chat of a phase that timed out is resumed too.
started="$HOME/.gemini-started-${M2000_CONTEXT:?is set by m2000 run}"
if [ -e "$started" ]; then
    set -- --resume latest "$@"
fi
touch "$started"

# Gemini CLI is headless whenever stdin is not a terminal.
exec gemini --skip-trust --approval-mode yolo "$@"
