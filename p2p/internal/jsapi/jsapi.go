//go:build js

// Package jsapi is the little that the transports need beyond syscall/js: bytes, events and promises.
package jsapi

import (
	"context"
	"syscall/js"
)

var uint8Array = js.Global().Get("Uint8Array")

// Array returns a copy of data for JavaScript.
func Array(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Bytes returns a copy of a message's data, which is an ArrayBuffer or a string.
func Bytes(data js.Value) []byte {
	if data.Type() == js.TypeString {
		return []byte(data.String())
	}
	array := uint8Array.New(data)
	bytes := make([]byte, array.Length())
	js.CopyBytesToGo(bytes, array)
	return bytes
}

// Try returns what f throws.
func Try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}

// Await waits for a promise. It must not be called from an event's handler.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	outcomes := make(chan js.Value, 1)
	var settle js.Func
	settle = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle.Release()
		outcomes <- args[0].Index(0)
		return nil
	})
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settle)
	select {
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	case outcome := <-outcomes:
		if outcome.Get("status").String() == "rejected" {
			return js.Undefined(), js.Error{Value: outcome.Get("reason")}
		}
		return outcome.Get("value"), nil
	}
}

// Handlers are Go functions that listen to events, until Release. The zero value has none.
type Handlers struct{ removers []func() }

// On has handle called with each such event. It must not block.
func (h *Handlers) On(target js.Value, event string, handle func(js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Call("addEventListener", event, f)
	h.removers = append(h.removers, func() {
		target.Call("removeEventListener", event, f)
		f.Release()
	})
}

// Release removes them all.
func (h *Handlers) Release() {
	for _, remove := range h.removers {
		remove()
	}
	h.removers = nil
}
