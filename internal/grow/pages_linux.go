package grow

import "syscall"

// preferHugePages spares page faults, and most misses of the TLB in hash tables.
func preferHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice
}
