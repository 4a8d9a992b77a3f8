// Package grow enlarges slices that may become very long.
package grow

// By returns s with room for n more elements. It doubles, where append copies a long slice five
// times over, and leaves the new room untouched, so that it takes no memory until it is used.
func By[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	larger := make([]T, 2*len(s)+n)
	return larger[:copy(larger, s)]
}
