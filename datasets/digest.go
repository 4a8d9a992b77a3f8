package datasets

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"example.com/kge/graph"
)

// Digest returns 32 hexadecimal digits that depend on which labelled triples are in which list of
// s, and not on their order, their ids, the file format or the labels of blank nodes. It guards
// against accidents, not against a forger.
func Digest(s *graph.Splits) string {
	hashes := hashTerms(s.Terms)
	sums := appendSums(nil, hashes.ofRows(s), s.Train, s.Valid, s.Test, s.ValidFalse, s.TestFalse, s.SchemaFacts)
	return digestOf(appendSums(sums, rowHashes{hashes, hashes}, s.Background))
}

// splitsDigest is [Digest] of the true triples of the three splits alone.
func splitsDigest(s *graph.Splits) string {
	return digestOf(appendSums(nil, hashTerms(s.Terms).ofRows(s), s.Train, s.Valid, s.Test))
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

// rowHashes holds the hashes of entities and of relations.
type rowHashes struct{ entities, relations []uint64 }

func (h termHashes) ofRows(s *graph.Splits) rowHashes {
	of := func(terms []graph.ID) []uint64 {
		hashes := make([]uint64, len(terms))
		for row, term := range terms {
			hashes[row] = h[term]
		}
		return hashes
	}
	return rowHashes{of(s.Entities), of(s.Relations)}
}

// hashTriple turns each part by another angle, so that their order counts.
func hashTriple(head, relation, tail uint64) uint64 {
	return mix(head + bits.RotateLeft64(relation, 21) + bits.RotateLeft64(tail, 42))
}

// appendSums appends each list's length and the sum of its hashes, which no order changes. Rows
// give the hashes of the list's ids.
func appendSums(to []byte, rows rowHashes, lists ...[]graph.Triple) []byte {
	for _, list := range lists {
		var sum uint64
		for _, t := range list {
			sum += hashTriple(rows.entities[t.Head], rows.relations[t.Relation], rows.entities[t.Tail])
		}
		to = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(to, uint64(len(list))), sum)
	}
	return to
}
