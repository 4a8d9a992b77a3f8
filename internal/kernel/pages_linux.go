package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages spares a large table, whose rows are read at random, most misses of the TLB.
func adviseHugePages(data []float32) {
	const hugePage = 2 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*len(data))
	if len(bytes) < hugePage {
		return
	}
	firstPage := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[firstPage:], unix.MADV_HUGEPAGE) // only advice
}
