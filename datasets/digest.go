package datasets

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/cespare/xxhash/v2"

	"example.com/kge/graph"
)

// Digest returns 32 hexadecimal digits that depend on which labelled triples are in which list of
// s, and not on their order, their ids, the file format or the labels of blank nodes. It guards
// against accidents, not against a forger.
func Digest(s *graph.Splits) string {
	hashes := hashTerms(s.Terms)
	sums := hashes.appendSums(nil, s.AsTerms, s.Train, s.Valid, s.Test, s.ValidFalse, s.TestFalse, s.SchemaFacts)
	return digestOf(hashes.appendSums(sums, func(t graph.Triple) graph.Triple { return t }, s.Background))
}

// splitsDigest is [Digest] of the true triples of the three splits alone.
func splitsDigest(s *graph.Splits) string {
	return digestOf(hashTerms(s.Terms).appendSums(nil, s.AsTerms, s.Train, s.Valid, s.Test))
}

func digestOf(sums []byte) string {
	digest := sha256.Sum256(sums)
	return hex.EncodeToString(digest[:16])
}

// termHashes holds a hash of each term that is the same in every process.
type termHashes []uint64

func hashTerms(terms *graph.Dict) termHashes {
	hashes := make(termHashes, terms.Len())
	for id := range graph.ID(len(hashes)) {
		if kind := terms.Kind(id); kind != graph.Blank {
			hashes[id] = xxhash.Sum64String(terms.Text(id)) + uint64(kind)
		}
	}
	return hashes
}

func (h termHashes) of(t graph.Triple, seed uint64) uint64 {
	return mix(mix(mix(seed+h[t.Head])+h[t.Relation]) + h[t.Tail])
}

// appendSums appends each list's length and two sums of hashes, which no order changes.
func (h termHashes) appendSums(to []byte, asTerms func(graph.Triple) graph.Triple, lists ...[]graph.Triple) []byte {
	for _, list := range lists {
		sums := [3]uint64{uint64(len(list))}
		for _, t := range list {
			t = asTerms(t)
			sums[1] += h.of(t, 1)
			sums[2] += h.of(t, 2)
		}
		for _, sum := range sums {
			to = binary.LittleEndian.AppendUint64(to, sum)
		}
	}
	return to
}
