package metrics

import "math/bits"

// ngramTrie holds the n-grams of one output and counts those that references share. Its nodes live
// in an open-addressed table keyed by parent slot and last symbol, so an n-gram of any order costs
// one probe and is never built as a string.
type ngramTrie struct {
	nodes     []ngramNode
	shift     int
	orders    int
	reference int32 // which reference is being matched, from 1
}

type ngramNode struct {
	key       uint64 // 0 in an empty slot
	count     int32  // occurrences in the output
	reference int32  // the last reference that had it
	used      int32  // occurrences matched by that reference
	credited  int32  // the most matched by any one reference
}

// trieRoot is the parent of unigrams. It is no slot's number, and keeps their keys from being 0.
const trieRoot = 1 << 31

// slot returns the place of parent's child for symbol, or the empty place where it would go.
func (t *ngramTrie) slot(parent uint64, symbol int32) (slot, key uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	key = (parent+1)<<32 | uint64(symbol)
	slot = key * goldenRatio >> t.shift
	for t.nodes[slot].key != key && t.nodes[slot].key != 0 {
		slot = (slot + 1) & uint64(len(t.nodes)-1)
	}
	return slot, key
}

// load replaces the trie's contents with output's n-grams of 1 to orders symbols.
func (t *ngramTrie) load(output []int32, orders int) {
	size := bits.Len(uint(2 * orders * len(output)))
	if cap(t.nodes) < 1<<size {
		t.nodes = make([]ngramNode, 1<<size)
	}
	t.nodes = t.nodes[:1<<size]
	clear(t.nodes)
	t.shift, t.orders, t.reference = 64-size, orders, 0
	for start := range output {
		parent := uint64(trieRoot)
		for _, symbol := range output[start:min(start+orders, len(output))] {
			slot, key := t.slot(parent, symbol)
			t.nodes[slot].key = key
			t.nodes[slot].count++
			parent = slot
		}
	}
}

// ngramMatches counts matches by order, unigrams first.
type ngramMatches [charOrders]int

// match counts the output's n-grams that reference has, each at most as often as it has them.
// Of those, fresh are the ones that no earlier reference accounted for.
func (t *ngramTrie) match(reference []int32) (all, fresh ngramMatches) {
	t.reference++
	for start := range reference {
		parent := uint64(trieRoot)
		for order, symbol := range reference[start:min(start+t.orders, len(reference))] {
			parent, _ = t.slot(parent, symbol)
			node := &t.nodes[parent]
			if node.key == 0 {
				break
			}
			if node.reference != t.reference {
				node.reference, node.used = t.reference, 0
			}
			if node.used == node.count {
				continue
			}
			node.used++
			all[order]++
			if node.used > node.credited {
				node.credited = node.used
				fresh[order]++
			}
		}
	}
	return all, fresh
}

// ngramCount is how many n-grams of order+1 symbols a sequence has.
func ngramCount(length, order int) float64 { return float64(max(length-order, 0)) }
