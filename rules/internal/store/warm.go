package store

import "example.com/kge/graph"

// Warming reads what a batch of look-ups is about to, in loops whose loads do not wait for each other,
// so that their cache misses overlap. The sums are returned only to keep the loads.

// Warm prepares for [Relation.Contains] with tuples that lie back to back.
func (r *Relation) Warm(tuples []graph.ID) (sum uint32) {
	for ; len(tuples) > 0; tuples = tuples[r.arity:] {
		hash := hashTuple(tuples[:r.arity])
		t := &r.set.shards[r.set.shardOf(hash)]
		sum += t.words[t.home(hash)*(r.arity+1)+r.arity]
	}
	return sum
}

// WarmBatch is the most keys for [Index.Warm].
const WarmBatch = 64

// Warm prepares for [Index.Find] with keys that lie back to back, and for reading the first rows of each.
func (x *Index) Warm(keys []graph.ID) (sum uint32) {
	n := len(x.columns)
	for at := 0; at < len(keys); at += n {
		if x.byID == nil {
			sum += x.keys.words[x.keys.home(hashWords(keys[at:at+n]))*(n+2)]
		} else if int(keys[at]) < len(x.byID) {
			sum += x.byID[keys[at]][0]
		}
	}
	var found [WarmBatch][]uint32
	for i := range len(keys) / n {
		if found[i] = x.Find(keys[i*n : i*n+n]); len(found[i]) > 0 {
			sum += found[i][0]
		}
	}
	for _, numbers := range found[:len(keys)/n] {
		for _, number := range numbers[:min(16, len(numbers))] {
			sum += x.relation.Row(int(number))[0]
		}
	}
	return sum
}
