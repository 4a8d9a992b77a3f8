// Package grow allocates slices that may become very long.
package grow

import "unsafe"

// Make is make([]T, n) for a slice that will be used all over.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= 2<<20 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}

// By returns s with room for n more elements. It doubles, where append copies a long slice five
// times over, and leaves the new room untouched, so that it takes no memory until it is used.
func By[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	larger := Make[T](2*len(s) + n)
	return larger[:copy(larger, s)]
}
