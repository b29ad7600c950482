//go:build cgo && !nosdl

package window

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

const (
	// mappingsName is what the community's list of gamepads is called. It goes beside the settings.
	mappingsName = "gamecontrollerdb.txt"
	// maxMappingsBytes is several times the size of that list.
	maxMappingsBytes = 4 << 20
	// maxMappings is several times what that list has for one system. SDL compares each with all before it.
	maxMappings = 4096
)

// A padModel is a kind of gamepad, as its driver reports it.
type padModel struct{ vendor, product, version int }

// The layouts, in SDL's notation, of only those controls that the game uses.
const (
	stickAndCross = "leftx:a0,lefty:a1,dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8,"

	sonyRaw       = "x:b0,a:b1,b:b2,y:b3,leftshoulder:b4,rightshoulder:b5,start:b9,lefttrigger:a3,righttrigger:a4,rightx:a2,righty:a5,"
	sonyOnLinux   = "a:b0,b:b1,y:b2,x:b3,leftshoulder:b4,rightshoulder:b5,start:b9,lefttrigger:a2,righttrigger:a5,rightx:a3,righty:a4,"
	xboxByCable   = "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,start:b7,lefttrigger:a2,righttrigger:a5,rightx:a3,righty:a4,"
	xboxBluetooth = "a:b0,b:b1,x:b3,y:b4,leftshoulder:b6,rightshoulder:b7,start:b11,righttrigger:a4,lefttrigger:a5,rightx:a2,righty:a3,"
)

// layout returns that of a common pad which is newer than some systems'
// SDL. SDL's own list goes by firmware version, so this also covers updates.
func (m padModel) layout(system string) (layout string, known bool) {
	const (
		sony, dualSense, dualSenseEdge = 0x054c, 0x0ce6, 0x0df2
		// Linux's own driver for Sony's pads renumbers the controls, and says so in the version.
		renumbered = 0x8000

		microsoft, seriesByCable, seriesBluetooth = 0x045e, 0x0b12, 0x0b13
	)
	dualSenseProduct := m.product == dualSense || m.product == dualSenseEdge
	isDualSense := m.vendor == sony && dualSenseProduct
	isXboxOnLinux := m.vendor == microsoft && system == "linux" // elsewhere XInput knows them all
	switch {
	case isDualSense && system == "linux" && m.version&renumbered != 0:
		return stickAndCross + sonyOnLinux, true
	case isDualSense:
		return stickAndCross + sonyRaw, true
	case isXboxOnLinux && m.product == seriesByCable:
		return stickAndCross + xboxByCable, true
	case isXboxOnLinux && m.product == seriesBluetooth:
		return stickAndCross + xboxBluetooth, true
	}
	return "", false
}

// recognisePad makes sure that SDL has a mapping for a device, or says what the player can do.
func recognisePad(index int) error {
	if sdl.IsGameController(index) {
		return nil
	}
	model := padModel{sdl.JoystickGetDeviceVendor(index), sdl.JoystickGetDeviceProduct(index), sdl.JoystickGetDeviceProductVersion(index)}
	if layout, known := model.layout(runtime.GOOS); known && addMapping(deviceID(index)+",Gamepad,"+layout) {
		return nil
	}
	return fmt.Errorf("the game does not know the buttons of %s (%04x:%04x); to use it, put its mapping in %s",
		plain.Quote(sdl.JoystickNameForIndex(index)), model.vendor, model.product, mappingsPath())
}

// deviceID is how a mapping names a device. The binding's JoystickGetGUIDString cuts it short.
func deviceID(index int) string {
	guid := sdl.JoystickGetDeviceGUID(index)
	return hex.EncodeToString((*[16]byte)(unsafe.Pointer(&guid))[:])
}

func mappingsPath() string {
	path, err := settings.DefaultPath()
	if err != nil {
		return mappingsName
	}
	return filepath.Join(filepath.Dir(path), mappingsName)
}

var (
	// mappingLine is a device's id, its name, and at least one control.
	mappingLine  = regexp.MustCompile(`^(?:[[:xdigit:]]{32}|xinput|default|hidapi),[^,]*,.*\w:`)
	linePlatform = regexp.MustCompile(`,platform:([^,]*)`)
	// nameChecksum is what later versions of SDL put in an id, after the bus.
	nameChecksum = regexp.MustCompile(`^(..00)....([[:xdigit:]]{24},)`)
)

// addMapping reports whether SDL took a line. An id with no checksum matches in every version.
func addMapping(line string) bool {
	return mappingLine.MatchString(line) && sdl.GameControllerAddMapping(nameChecksum.ReplaceAllString(line, "${1}0000${2}")) >= 0
}

// loadMappings gives SDL the user's mappings for this system, if there is such a
// file. SDL's own reader would skip a line that names no system, in silence.
func loadMappings(path string) error {
	text, err := settings.ReadText(path, maxMappingsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var added int
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		platform := linePlatform.FindStringSubmatch(line)
		forAnotherSystem := platform != nil && !strings.EqualFold(platform[1], sdl.GetPlatform())
		if line == "" || strings.HasPrefix(line, "#") || forAnotherSystem {
			continue
		}
		if added++; added > maxMappings {
			return fmt.Errorf("%s: only %d mappings are read, so those from line %d on are not", path, maxMappings, i+1)
		}
		if !addMapping(line) && err == nil {
			err = fmt.Errorf("%s: line %d is not a gamepad's mapping", path, i+1)
		}
	}
	return err
}
