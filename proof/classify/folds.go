package classify

import "slices"

// Folds deals the rows into k folds in which each class has nearly its overall share.
// They are the folds that Weka makes from the same rows and seed.
func Folds(rows []Row, k int, seed int64) [][]int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	random := newJavaRandom(seed)
	for i := len(order) - 1; i > 0; i-- {
		j := random.below(int32(i + 1))
		order[i], order[j] = order[j], order[i]
	}
	// The class of the first row moves to the front; the swaps fix the order of the other.
	front := 0
	for i, row := range order {
		if rows[row].Class == rows[order[0]].Class {
			order[front], order[i] = order[i], order[front]
			front++
		}
	}
	folds := make([][]int, k)
	for i, row := range order {
		folds[i%k] = append(folds[i%k], row)
	}
	return folds
}

// Training returns the rows outside one fold, in ascending order.
func Training(folds [][]int, heldOut int) []int {
	rows := append(slices.Concat(folds[:heldOut]...), slices.Concat(folds[heldOut+1:]...)...)
	slices.Sort(rows)
	return rows
}

// javaRandom is the generator that the specification of java.util.Random prescribes.
type javaRandom struct{ state int64 }

const javaMultiplier = 0x5DEECE66D

func newJavaRandom(seed int64) *javaRandom { return &javaRandom{seed ^ javaMultiplier} }

func (r *javaRandom) below(bound int32) int32 {
	for {
		r.state = (r.state*javaMultiplier + 11) & (1<<48 - 1)
		bits := int32(r.state >> 17)
		if bound&(bound-1) == 0 {
			return int32(int64(bound) * int64(bits) >> 31)
		}
		if value := bits % bound; bits-value+(bound-1) >= 0 { // else the draw would favour small values
			return value
		}
	}
}
