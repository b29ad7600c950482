# Completes backtrack's commands and flags from its own --help, and otherwise file names.
function __backtrack_commands
    backtrack --help 2>/dev/null | sed -n '/^COMMANDS:/,/^$/s/^   \([a-z]*\).*/\1/p'
end

function __backtrack_given
    set -l known (__backtrack_commands)
    for word in (commandline -opc)
        if contains -- $word $known
            echo $word
            return 0
        end
    end
    return 1
end

function __backtrack_flags
    backtrack (__backtrack_given) --help 2>/dev/null | sed -n 's/^   \(--[a-z-]*\).*/\1/p'
end

complete -c backtrack -n 'not __backtrack_given >/dev/null' -f -a '(__backtrack_commands)'
complete -c backtrack -n 'string match -q -- "-*" (commandline -ct)' -f -a '(__backtrack_flags)'
