#!/bin/sh
# aider as an m2000 entrant. The prompt is on stdin; arguments go to `aider`.
set -eu

chat="$HOME/.aider-${M2000_CONTEXT:?is set by m2000 run}"
if [ -e "$chat.md" ]; then
    set -- --restore-chat-history "$@"
fi

# The cache of aider's repository map cannot be moved out of the workspace, so keep it out of the commits.
grep -qsxF '.aider*' .git/info/exclude || echo '.aider*' >>.git/info/exclude

# git ignores .m2000/, so aider sees the inputs, and may write the answer, only if they are named here.
for input in .m2000/inputs/*; do
    if [ -f "$input" ]; then
        set -- --read "$input" "$@"
    fi
done

exec aider --message-file /dev/stdin --file .m2000/answer.json --add-gitignore-files \
    --chat-history-file "$chat.md" --input-history-file "$chat.input" \
    --yes-always --no-gitignore --no-auto-commits --no-dirty-commits --no-pretty --no-fancy-input \
    --no-analytics --no-check-update --no-show-release-notes --no-show-model-warnings --no-detect-urls "$@"
