#!/bin/sh
# A tool of your own as an entrant: m2000 run sprint-green --entrant './own-tool.sh TOOL ARGUMENT...' ...
#
# The tool gets the prompt on stdin, in the game's repository. Change the two flags below to those of your tool.
set -eu

# M2000_CONTEXT changes when a new chat is due. Until then, the tool goes on with its chat.
chat="$HOME/chat-$M2000_CONTEXT"
if [ -e "$chat" ]; then
    set -- "$@" --continue
fi
touch "$chat"

# What the tool writes there is the phase's usage. If its provider fails, exit with 75, and the phase begins again.
exec "$@" --usage-file "$M2000_ARTIFACTS/usage.json"
