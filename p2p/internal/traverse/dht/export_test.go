package dht

const MaxRate = maxRate

var NewItem = newItem
