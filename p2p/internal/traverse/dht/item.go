package dht

import (
	"crypto/ed25519"
	"crypto/sha1"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
)

// Item is a mutable item of BEP 44, with no salt and a string for its value.
type Item struct {
	Key       ed25519.PublicKey
	Seq       int64
	Value     []byte
	Signature []byte
}

// newItem signs value.
func newItem(key ed25519.PrivateKey, seq int64, value []byte) Item {
	item := Item{Key: key.Public().(ed25519.PublicKey), Seq: seq, Value: value}
	item.Signature = ed25519.Sign(key, item.signed())
	return item
}

// ReadItem takes an item from a message's fields, and reports whether its signature holds.
func ReadItem(fields bencode.Dict) (Item, bool) {
	item := Item{
		Key: []byte(bencode.Get[bencode.String](fields, "k")), Seq: int64(bencode.Get[bencode.Int](fields, "seq")),
		Value: bencode.Get[bencode.String](fields, "v"), Signature: bencode.Get[bencode.String](fields, "sig"),
	}
	return item, len(item.Key) == ed25519.PublicKeySize && ed25519.Verify(item.Key, item.signed(), item.Signature)
}

// Fields returns the item as a message carries it.
func (i Item) Fields() bencode.Dict {
	return bencode.Dict{"k": bencode.String(i.Key), "seq": bencode.Int(i.Seq), "v": bencode.String(i.Value), "sig": bencode.String(i.Signature)}
}

// signed is the dictionary of seq and v, less its first and last byte.
func (i Item) signed() []byte {
	dict := bencode.Encode(bencode.Dict{"seq": bencode.Int(i.Seq), "v": bencode.String(i.Value)})
	return dict[1 : len(dict)-1]
}

// Target returns where the item with this key is kept.
func Target(key ed25519.PublicKey) ID { return sha1.Sum(key) }
