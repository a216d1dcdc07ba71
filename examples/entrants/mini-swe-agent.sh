#!/bin/sh
# mini-swe-agent as an m2000 entrant. The prompt is on stdin; arguments go to `mini`.
set -eu

# mini cannot resume a chat. Each phase starts a new one, and is told where the earlier ones of this context are.
chats="$HOME/mini-${M2000_CONTEXT:?is set by m2000 run}"
mkdir -p "$chats"
task=$(cat)
number=1
while [ -e "$chats/$number.traj.json" ]; do
    task="$task

Your chat from an earlier phase is saved in $chats/$number.traj.json."
    number=$((number + 1))
done

# MSWEA_CONFIGURED skips the first-run questions. By default a command gets 30 seconds, and `m2000 judge` may take more.
export MSWEA_CONFIGURED=true
exec mini --yolo --exit-immediately --config mini.yaml --config environment.timeout=900 \
    --output "$chats/$number.traj.json" --task "$task" "$@"
