package traits

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// Go finds an optional method only if its name, its signature and its receiver are
// all right. A game that gets one of them wrong would run on the default, in silence.

// optional has every method that a game may add, by name, each in an interface of its own.
func optional[S, I any]() map[string]reflect.Type {
	return map[string]reflect.Type{
		"CopyState":       reflect.TypeFor[copier[S]](),
		"MaxEncodedState": reflect.TypeFor[sizer](),
		"TicksPerSecond":  reflect.TypeFor[pacer](),
		"ReadsRules":      reflect.TypeFor[interface{ ReadsRules(version uint16) bool }](),
		"PredictInput":    reflect.TypeFor[interface{ PredictInput(last I) I }](),
		"StepWithEffects": reflect.TypeFor[interface {
			StepWithEffects(state *S, inputs [2]I, emit func(effect any))
		}](),
		"Deal": reflect.TypeFor[interface {
			Deal(wish []byte, seed uint64) ([]byte, error)
		}](),
		"Negotiate": reflect.TypeFor[interface {
			Negotiate(host, guest []byte) ([]byte, error)
		}](),
	}
}

// checkOptional names each optional method that game seems meant to have, and does not.
func checkOptional[S, I any](game Game) error {
	var problems []error
	methods := optional[S, I]()
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		if wanted := methods[name]; !reflect.TypeOf(game).Implements(wanted) {
			problems = append(problems, nearMethod(game, name, wanted), nearField(game, name, wanted))
		}
	}
	return errors.Join(problems...)
}

// listsMethods is false for a web page, which it would make a tenth larger: the linker must then keep
// every method of every type. A misspelt one is still found by the same game's tests and its relay.
const listsMethods = runtime.GOARCH != "wasm"

// nearMethod returns nil if game has no method like that of wanted.
func nearMethod(game Game, name string, wanted reflect.Type) error {
	plain := reflect.TypeOf(game)
	if plain.Kind() == reflect.Pointer {
		plain = plain.Elem()
	}
	// A pointer has the methods of both kinds of receiver.
	pointer := reflect.New(plain)
	if pointer.Type().Implements(wanted) {
		return fmt.Errorf("%s has a pointer receiver, and the game was passed by value; pass a *%s", name, plain)
	}
	if !listsMethods {
		return nil
	}
	signature := wanted.Method(0).Type
	for method, bound := range pointer.Methods() {
		switch {
		case bound.Type() == signature && resembles(method.Name, name):
			return fmt.Errorf("the game's method %s is never called; if it is meant to be %s, spell it so, and otherwise rename it", method.Name, name)
		case strings.EqualFold(method.Name, name):
			return fmt.Errorf("the game's method %s is a %s, so it is never called; make %s a %s, or rename it", method.Name, bound.Type(), name, signature)
		}
	}
	return nil
}

// nearField returns nil if no field of game stands where the method of wanted should, or hides it.
func nearField(game Game, name string, wanted reflect.Type) error {
	fields := reflect.Indirect(reflect.ValueOf(game))
	if fields.Kind() != reflect.Struct {
		return nil
	}
	for field, value := range fields.Fields() {
		wrapsGame := field.Anonymous && value.Kind() == reflect.Interface && !value.IsNil()
		switch {
		case field.Name == name:
			return fmt.Errorf("the game's %s is a field, and only a method of that name is read; make it one, or rename it", name)
		case wrapsGame && value.Elem().Type().Implements(wanted):
			return fmt.Errorf("the game embeds an interface, which hides the method %s of the %s in it; embed that type itself", name, value.Elem().Type())
		}
	}
	return nil
}

// checkValidator names a Validate that rollback.Auto would never call.
func checkValidator[S any](game Game) error {
	if _, ok := any(new(S)).(interface{ Validate() error }); ok {
		return nil
	}
	if _, misplaced := game.(interface{ Validate(*S) error }); misplaced {
		return errors.New("the game's method Validate is never called; make it the state's, as func (s *State) Validate() error")
	}
	if method, ok := reflect.TypeFor[*S]().MethodByName("Validate"); ok {
		return fmt.Errorf("the state's method Validate is a %s, so it is never called; have it take nothing and return an error", method.Type)
	}
	return nil
}

// resembles allows for a slip in one letter out of every four.
func resembles(name, wanted string) bool {
	return smetrics.WagnerFischer(strings.ToLower(name), strings.ToLower(wanted), 1, 1, 1) <= len(wanted)/4
}
