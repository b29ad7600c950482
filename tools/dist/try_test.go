//go:build dist && linux

package dist

import (
	"debug/elf"
	"debug/pe"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A trial gets the programs as one kind of user would, in a folder outside the checkout.
type trial struct {
	*testing.T
	checkout, dir string
}

// installed is one copy of the two programs, each as a line of shell that takes more arguments.
type installed struct {
	game, relay string
	headless    bool
}

// The archives come from `make dist`. The clone and `go install` use what is committed.
func TestEachCopyPlaysADuelOnLoopbackOneByInternetCodeAndOneByLink(t *testing.T) {
	checkout := strings.TrimSpace(run(t, ".", "go", "list", "-m", "-f", "{{.Dir}}"))
	if _, err := os.Stat(filepath.Join(checkout, "dist/SHA256SUMS")); err != nil {
		t.Fatal("there are no archives to try; run make dist first")
	}
	run(t, filepath.Join(checkout, "dist"), "sha256sum", "--check", "--quiet", "SHA256SUMS")
	run(t, checkout, "tools/make/need.sh", "xvfb", "netns", "wormhole-mailbox", "chromium")
	reference := filepath.Join(trial{t, checkout, t.TempDir()}.unpack("linux-amd64-headless"), "backtrack")

	for name, get := range map[string]func(trial) installed{
		"linux": trial.linux, "headless": trial.headless, "windows": trial.windows, "arm64": trial.arm64,
		"clone": trial.clone, "go-install": trial.goInstall,
	} {
		t.Run(name, func(t *testing.T) {
			trial := trial{t, checkout, t.TempDir()}
			programs := get(trial)
			writeScript(t, filepath.Join(trial.dir, "backtrack"), programs.game+` "$@"`)
			writeScript(t, filepath.Join(trial.dir, "backtrack-relay"), programs.relay+` "$@"`)
			trial.playOnLoopback(reference, programs.headless)
			trial.playInLab(name != "go-install")
		})
	}
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// programsIn returns those in a folder, run by an emulator if one is named.
func programsIn(folder, emulator string) installed {
	start := "exec " + emulator + " " + quote(folder)
	return installed{game: start + "/backtrack", relay: start + "/backtrack-relay"}
}

// unpack returns the folder that a platform's archive held.
func (t trial) unpack(platform string) string {
	archives, err := filepath.Glob(filepath.Join(t.checkout, "dist", "*-"+platform+".*"))
	if err != nil || len(archives) != 1 {
		t.Fatalf("the archives for %s are %q: %v", platform, archives, err)
	}
	folder, zipped := strings.CutSuffix(filepath.Base(archives[0]), ".zip")
	if zipped {
		run(t.T, t.dir, "unzip", "-q", archives[0])
	} else {
		run(t.T, t.dir, "tar", "-xzf", archives[0])
	}
	return filepath.Join(t.dir, strings.TrimSuffix(folder, ".tar.gz"))
}

var cLibrary = regexp.MustCompile(`^(ld-linux|lib(c|m|dl|pthread|rt|resolv)\.so)`)

func (t trial) linux() installed {
	folder := t.unpack("linux-amd64")
	game, err := elf.Open(filepath.Join(folder, "backtrack"))
	must(t.T, err)
	libraries, err := game.ImportedLibraries()
	must(t.T, err)
	must(t.T, game.Close())
	for _, library := range libraries {
		if !cLibrary.MatchString(library) {
			t.Errorf("the game needs %s", library)
		}
	}
	return programsIn(folder, "")
}

func (t trial) headless() installed {
	programs := programsIn(t.unpack("linux-amd64-headless"), "")
	programs.headless = true
	return programs
}

func (t trial) arm64() installed {
	run(t.T, t.checkout, "tools/make/need.sh", "qemu")
	programs := programsIn(t.unpack("linux-arm64-headless"), "qemu-aarch64-static")
	programs.headless = true
	return programs
}

// ownWine gives a program a Wine server of its own, by way of a prefix of its own. The server
// opens the sockets, so one that was shared would open them on another machine of the lab, or outside it.
const ownWine = `shared=%s
mkdir -p "$XDG_DATA_HOME"
WINEPREFIX=$(mktemp -d "$XDG_DATA_HOME/wine-XXXXXX")
ln -s "$shared/drive_c" "$shared/dosdevices" "$WINEPREFIX"
cp "$shared"/*.reg "$shared/.update-timestamp" "$WINEPREFIX"
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=
exec wine %s`

func (t trial) windows() installed {
	run(t.T, t.checkout, "tools/make/need.sh", "wine", "mingw", "zip")
	game := filepath.Join(t.unpack("windows-amd64"), "backtrack.exe")
	t.wantResources(game)
	byTerminal := strings.TrimSuffix(game, "exe") + "com"
	// The first run makes Wine's prefix, which is whole once its server has gone.
	prefix := filepath.Join(t.checkout, ".cache/wine")
	for _, program := range []string{game, byTerminal} {
		if said := run(t.T, t.checkout, "tools/wine.sh", program, "--version"); !strings.Contains(said, "backtrack version") {
			t.Errorf("%s said %q", program, said)
		}
	}
	run(t.T, t.checkout, "env", "WINEPREFIX="+prefix, "wineserver", "-w")
	// The lab's relays are only its STUN servers, and need not be Windows programs.
	return installed{game: fmt.Sprintf(ownWine, quote(prefix), quote(game)), relay: t.headless().relay}
}

// wantResources requires the icon and the manifest in a Windows program, and that it opens no console.
func (t trial) wantResources(path string) {
	program, err := pe.Open(path)
	must(t.T, err)
	if subsystem := program.OptionalHeader.(*pe.OptionalHeader64).Subsystem; subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI {
		t.Errorf("the program is for subsystem %d", subsystem)
	}
	section := program.Section(".rsrc")
	if section == nil {
		t.Fatal("the program has no resources")
	}
	resources, err := section.Data()
	must(t.T, err)
	must(t.T, program.Close())
	for name, mark := range map[string]string{"icon": "\x89PNG", "manifest": "PerMonitorV2"} {
		if !strings.Contains(string(resources), mark) {
			t.Errorf("the program has no %s", name)
		}
	}
}

// clone installs as sudo would: with no Go on the PATH.
func (t trial) clone() installed {
	run(t.T, t.dir, "git", "clone", "-q", "file://"+t.checkout, "clone")
	run(t.T, t.dir, "make", "-C", "clone", "build")
	run(t.T, t.dir, "env", "PATH=/usr/bin:/bin", "make", "-C", "clone", "install", "PREFIX="+filepath.Join(t.dir, "prefix"))
	return programsIn(filepath.Join(t.dir, "prefix/bin"), "")
}

// goInstall has git fetch the module's path from the checkout.
func (t trial) goInstall() installed {
	run(t.T, t.checkout, "tools/make/need.sh", "sdl")
	module := strings.TrimSpace(run(t.T, t.checkout, "go", "list", "-m"))
	commit := strings.TrimSpace(run(t.T, t.checkout, "git", "rev-parse", "HEAD"))
	bin := filepath.Join(t.dir, "gobin")
	run(t.T, t.dir, "env", "GOPRIVATE="+module, "GOBIN="+bin,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+t.checkout+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"go", "install", module+"/tools/backtrack@"+commit, module+"/tools/backtrack-relay@"+commit)
	return programsIn(bin, "")
}
