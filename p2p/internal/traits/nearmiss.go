package traits

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/xrash/smetrics"
)

// Go finds an optional method only if its name, its signature and its receiver are
// all right. A game that gets one of them wrong would run on the default, in silence.

// optional lists every method that a game may add, each in an interface of its own.
func optional[S, I any]() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[copier[S]](),
		reflect.TypeFor[sizer](),
		reflect.TypeFor[pacer](),
		reflect.TypeFor[interface{ ReadsRules(version uint16) bool }](),
		reflect.TypeFor[interface{ PredictInput(last I) I }](),
		reflect.TypeFor[interface {
			StepWithEffects(state *S, inputs [2]I, emit func(effect any))
		}](),
		reflect.TypeFor[interface {
			Deal(wish []byte, seed uint64) ([]byte, error)
		}](),
		reflect.TypeFor[interface {
			Negotiate(host, guest []byte) ([]byte, error)
		}](),
	}
}

// checkOptional names each optional method that game seems meant to have, and does not.
func checkOptional[S, I any](game Game) error {
	var problems []error
	for _, wanted := range optional[S, I]() {
		if !reflect.TypeOf(game).Implements(wanted) {
			problems = append(problems, nearMethod(game, wanted), nearField(game, wanted))
		}
	}
	return errors.Join(problems...)
}

// nearMethod returns nil if game has no method like that of wanted.
func nearMethod(game Game, wanted reflect.Type) error {
	want, plain := wanted.Method(0), reflect.TypeOf(game)
	if plain.Kind() == reflect.Pointer {
		plain = plain.Elem()
	}
	// A pointer has the methods of both kinds of receiver.
	pointer := reflect.New(plain)
	if pointer.Type().Implements(wanted) {
		return fmt.Errorf("%s has a pointer receiver, and the game was passed by value; pass a *%s", want.Name, plain)
	}
	for method, bound := range pointer.Methods() {
		sameSignature := bound.Type() == want.Type
		switch {
		case sameSignature && resembles(method.Name, want.Name):
			return fmt.Errorf("the game's method %s is never called; if it is meant to be %s, spell it so, and otherwise rename it", method.Name, want.Name)
		case strings.EqualFold(method.Name, want.Name):
			return fmt.Errorf("the game's method %s is a %s, so it is never called; make %s a %s, or rename it", method.Name, bound.Type(), want.Name, want.Type)
		}
	}
	return nil
}

// nearField returns nil if no field of game stands where the method of wanted should, or hides it.
func nearField(game Game, wanted reflect.Type) error {
	want, fields := wanted.Method(0), reflect.Indirect(reflect.ValueOf(game))
	if fields.Kind() != reflect.Struct {
		return nil
	}
	for field, value := range fields.Fields() {
		wrapsGame := field.Anonymous && value.Kind() == reflect.Interface && !value.IsNil()
		switch {
		case field.Name == want.Name:
			return fmt.Errorf("the game's %s is a field, and only a method of that name is read; make it a %s, or rename it", want.Name, want.Type)
		case wrapsGame && value.Elem().Type().Implements(wanted):
			return fmt.Errorf("the game embeds an interface, which hides the method %s of the %s in it; embed that type itself", want.Name, value.Elem().Type())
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
