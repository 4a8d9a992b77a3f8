package embed

import "math/bits"

// stream is a SplitMix64 generator. Streams branch by number, so a draw depends on its place in
// the run and not on the thread that makes it, and a checkpoint needs no generator state.
type stream uint64

// The branches of a run's seed.
const (
	forTables = iota
	forShuffle
	forOrder
	forNegatives
)

func (s *stream) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s stream) branch(number uint64) stream {
	child := stream(s.next() ^ number)
	return stream(child.next())
}

// below draws from 0 to n-1.
func (s *stream) below(n int) int {
	high, _ := bits.Mul64(s.next(), uint64(n))
	return int(high)
}

func shuffle[T any](random stream, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := random.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}
