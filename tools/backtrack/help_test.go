package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestHelpListsEveryFlagOnceAndExperimentsLast(t *testing.T) {
	t.Parallel()
	for _, command := range new(program).app().Commands {
		help := newUser(t).start(command.Name + " --help").wantExit(exitOK).stdout.String()
		for _, flag := range command.Flags {
			if lines := regexp.MustCompile(`(?m)^   --`+flag.Names()[0]+` `).FindAllString(help, -1); len(lines) != 1 {
				t.Errorf("%s lists --%s %d times", command.Name, flag.Names()[0], len(lines))
			}
		}
		sections := strings.Split(help, "\n\n")
		if last := sections[len(sections)-1]; command.Name == "host" && !strings.HasPrefix(last, "EXPERIMENTS:\n   --inject-desync") {
			t.Errorf("host's help ends with:\n%s", last)
		}
	}
}

func TestBashCompletesCommandsAndTheirFlags(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	if _, missing := exec.LookPath("bash"); err != nil || missing != nil {
		t.Skip("there is no bash")
	}
	const pressTab = `source ../dist/share/bash-completion/completions/backtrack
		COMP_WORDS=("$0" "$@") COMP_CWORD=$#; _backtrack "$0" "${!#}"; echo "${COMPREPLY[*]}"`
	for typed, want := range map[string]string{
		"d": "demo doctor", "host --int": "--internet", "--name Bo join --relay": "--relay --relay-only", "join --int": "", "check d": "",
	} {
		bash := exec.CommandContext(t.Context(), "bash", append([]string{"-c", pressTab, self}, strings.Fields(typed)...)...)
		bash.Env = newUser(t).env
		if got, err := bash.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
}
